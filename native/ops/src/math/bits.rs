//! The bits of integers, and the bits of any type as another.

use nd4j_array::{DType, Error, Line, Result, View};

use super::blockwise;
use crate::custom::arguments::{dtype, mismatch};
use crate::custom::{Call, Output, Plan, read_all};
use crate::{assign, copied};

/// The integer type of an op's first input. Its values are held in 64 bits, extended by their sign.
#[derive(Clone, Copy)]
pub struct Word(DType);

impl Word {
    fn of(view: &View) -> Result<Self> {
        match view.dtype() {
            dtype if dtype.is_floating() || dtype == DType::Bool => {
                Err(Error::argument(format_args!("an input is {dtype}, not an integer type")))
            }
            dtype => Ok(Self(dtype)),
        }
    }

    fn width(self) -> u64 {
        8 * self.0.size() as u64
    }

    /// Without the bits that extend it.
    fn own_bits(self, x: u64) -> u64 {
        x & u64::MAX >> (64 - self.width())
    }

    /// As in NumPy, a count that is negative or at least the width shifts everything out.
    pub fn shift_left(self, x: u64, count: u64) -> u64 {
        if count < self.width() { x << count } else { 0 }
    }

    /// A signed type keeps its sign.
    pub fn shift_right(self, x: u64, count: u64) -> u64 {
        match self.0.is_unsigned() {
            true if count < self.width() => x >> count,
            true => 0,
            false => (x as i64 >> count.min(63)) as u64,
        }
    }

    pub fn rotate_left(self, x: u64, count: u64) -> u64 {
        let [left, right] = [count, count.wrapping_neg()].map(|count| count & (self.width() - 1));
        x << left | self.own_bits(x) >> right
    }
}

/// The result has the type of x.
pub fn pairwise<'a>(
    call: &Call<'a>,
    function: impl Fn(Word, u64, u64) -> u64 + Sync + 'a,
) -> Result<Plan<'a>> {
    let (word, _) = (Word::of(call.input(0)?)?, Word::of(call.input(1)?)?);
    blockwise::plan(call, word.0, 3 * size_of::<u64>(), move |[x, y]| function(word, x, y))
}

/// One output for each input.
pub fn toggle<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    call.input(0)?;
    let each = |input: &'a View<'a>| {
        let call = Call { inputs: std::slice::from_ref(input), ..*call };
        let plan =
            blockwise::plan(&call, Word::of(input)?.0, 2 * size_of::<u64>(), |[x]: [u64; 1]| !x);
        Ok((plan?, call))
    };
    let plans = call.inputs.iter().map(each).collect::<Result<Vec<_>>>()?;
    Ok(Plan::new(call.inputs.iter().map(Output::like).collect(), |targets| {
        plans
            .into_iter()
            .zip(targets.chunks(1))
            .try_for_each(|((plan, call), z)| plan.run(&call, z))
    }))
}

/// The number of bits in which two arrays differ, paired in row-major order.
pub fn hamming_distance<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, x, y) = (call.isa, call.input(0)?, call.input(1)?);
    let (word, _) = (Word::of(x)?, Word::of(y)?);
    if x.len() != y.len() {
        return Err(mismatch(x, y));
    }
    Ok(super::scalar(call, DType::I64, move || {
        let pairs = read_all::<u64>(isa, x)?.into_iter().zip(read_all::<u64>(isa, y)?);
        Ok(pairs.map(|(x, y)| u64::from(word.own_bits(x ^ y).count_ones())).sum::<u64>() as f64)
    }))
}

/// The integer argument is the new type. A narrower one adds a last axis, and a wider one takes it.
pub fn bitcast<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, x, dtype) = (call.isa, call.input(0)?, dtype(call.integer(0)?)?);
    let (from, to) = (x.dtype().size(), dtype.size());
    let mut output = Output { dtype, ..Output::like(x) };
    if from == to {
        return Ok(Plan::copy(call, x.bitcast(dtype), output));
    } else if from > to && !x.is_empty() {
        output.shape.push(from / to);
    } else if !x.is_empty() && output.shape.pop() != Some(to / from) {
        let (shape, ratio) = (x.shape(), to / from);
        return Err(Error::argument(format_args!(
            "shape {shape:?} must end in {ratio} to be {dtype}"
        )));
    }
    Ok(Plan::direct(output, move |z| {
        let dense = copied(isa, x, x.dtype())?;
        // SAFETY: the length is rounded down to the bytes of `dense`, which outlives the line.
        let line = unsafe { Line::from_raw(dense.view().address(), dtype, x.len() * from / to, 1) };
        assign(isa, &line.into(), z)
    }))
}
