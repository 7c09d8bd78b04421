//! Reductions over the rows that share an id, and their gradients.

use std::iter::repeat_n;

use nd4j_array::{DType, Dims, Error, Result, Scratch, View, bf16, f16};
use nd4j_kernels::Isa;

use super::fold::{Fold, Reduction};
use super::groups::Groups;
use crate::custom::arguments::{input_or_integer, length, mismatch, size};
use crate::custom::{
    Call, Output, Plan, collected, read_all, read_integers, read_number, view_of, zeroed,
};
use crate::fused::Expr;
use crate::gradients::incoming;
use crate::movement::gather::gather;
use crate::movement::tensors::Tensors;
use crate::{Number, assign};

const ZERO: Number = Number::Integer(0);

/// The first two inputs: the data, and an id for each of its rows.
#[derive(Clone, Copy)]
struct Rows<'a> {
    isa: Isa,
    data: &'a View<'a>,
    ids: &'a View<'a>,
    /// How many of the data's axes number the rows.
    rank: usize,
}

impl<'a> Rows<'a> {
    fn of(call: &Call<'a>, needs_floats: bool) -> Result<Self> {
        let (data, ids) = (call.input(0)?, call.input(1)?);
        if data.dtype() == DType::Bool || (needs_floats && !data.dtype().is_floating()) {
            return Err(Error::argument(format_args!("the data cannot be {}", data.dtype())));
        }
        let rank = match *data.shape() {
            [] if ids.len() == 1 => 0,
            [rows, ..] if rows == ids.len() => 1,
            ref shape if shape.starts_with(&ids.shape()) => ids.rank(),
            _ => return Err(mismatch(data, ids)),
        };
        Ok(Self { isa: call.isa, data, ids, rank })
    }

    /// With a row for each of so many segments.
    fn shape(&self, count: usize) -> Dims {
        [count].into_iter().chain(self.data.shape().drain(self.rank..)).collect()
    }

    fn reduce(self, reduction: Reduction, count: usize, must_ascend: bool) -> Plan<'a> {
        let vacant = match reduction {
            Reduction::Product => Number::Integer(1),
            Reduction::Max | Reduction::Min if !must_ascend => {
                extreme(self.data.dtype(), reduction == Reduction::Min)
            }
            _ => ZERO,
        };
        Plan::single(Output::reshaped(self.data, &self.shape(count)), move |target| {
            let groups = Groups::new(&read_integers(self.isa, self.ids)?, count)?;
            if must_ascend && !groups.is_sorted() {
                return Err(Error::argument("the segment ids are not in ascending order"));
            }
            Fold { isa: self.isa, reduction, groups: &groups, vacant }.run(self.data, target)
        })
    }
}

/// The greatest or least finite value of a type.
fn extreme(dtype: DType, greatest: bool) -> Number {
    let real = |max: f64| Number::Real(if greatest { max } else { -max });
    let least = if dtype.is_unsigned() { 0 } else { -1 << (8 * dtype.size() - 1) };
    match dtype {
        DType::F16 => real(f16::MAX.into()),
        DType::Bf16 => real(bf16::MAX.into()),
        DType::F32 => real(f32::MAX.into()),
        DType::F64 => real(f64::MAX),
        _ => Number::Integer(if greatest { !least } else { least }),
    }
}

/// The ids ascend, and the last says how many segments there are.
pub fn sorted(reduction: Reduction) -> impl for<'a> Fn(&Call<'a>) -> Result<Plan<'a>> {
    move |call| {
        let rows = Rows::of(call, false)?;
        if rows.ids.is_empty() {
            return Ok(rows.reduce(reduction, 0, true));
        }
        let last =
            rows.ids.axes().iter().fold(rows.ids.clone(), |ids, axis| ids.index(0, axis.len - 1));
        let last = size(read_number(&last)?.cast()).map_err(|error| error.about("the last id"))?;
        Ok(rows.reduce(reduction, length(Some(last + 1))?, true))
    }
}

/// The number of segments is the third input or the first integer.
pub fn unsorted(reduction: Reduction) -> impl for<'a> Fn(&Call<'a>) -> Result<Plan<'a>> {
    move |call| {
        let rows = Rows::of(call, reduction == Reduction::SqrtN)?;
        match input_or_integer(call, 2)?.map(size).transpose()? {
            None => Err(Error::argument("the number of segments is missing")),
            Some(0) if !rows.ids.is_empty() => {
                Err(Error::argument("there are ids but no segments"))
            }
            Some(count) => Ok(rows.reduce(reduction, count, false)),
        }
    }
}

/// The third input is the gradient, whose rows give the number of segments: SameDiff passes 0 for a
/// number that was an input. The second output only stands in for the ids' gradient.
pub fn gradient(reduction: Reduction) -> impl for<'a> Fn(&Call<'a>) -> Result<Plan<'a>> {
    move |call| {
        let (rows, gradient) = (Rows::of(call, true)?, call.input(2)?);
        let is_uniform = gradient.rank() == 0;
        let count = if is_uniform { rows.ids.len() } else { gradient.axes()[0].len };
        let gradient = incoming(gradient, &rows.shape(count))?;
        Ok(Plan::new(vec![Output::like(rows.data), Output::like(rows.ids)], move |targets| {
            if !rows.data.is_empty() {
                let mut ids = read_integers(rows.isa, rows.ids)?;
                if is_uniform {
                    renumber(&mut ids)?;
                }
                let groups = Groups::new(&ids, count)?;
                Backward { rows, ids, groups }.run(reduction, &gradient, &targets[0])?;
            }
            assign(rows.isa, rows.ids, &targets[1])
        }))
    }
}

/// Keeps equal ids equal, and brings all below their count.
fn renumber(ids: &mut [i64]) -> Result<()> {
    let mut sorted = collected(ids.iter().copied())?;
    sorted.sort_unstable();
    ids.iter_mut().for_each(|id| *id = sorted.partition_point(|other| other < id) as i64);
    Ok(())
}

struct Backward<'a> {
    rows: Rows<'a>,
    ids: Vec<i64>,
    groups: Groups,
}

impl Backward<'_> {
    fn run(&self, reduction: Reduction, gradient: &View, target: &View) -> Result<()> {
        let Rows { isa, data, .. } = self.rows;
        let (x, g) = (Expr::of(data), Expr::of(gradient));
        match reduction {
            Reduction::Sum if gradient.dtype() == target.dtype() => self.spread(gradient, target),
            Reduction::Sum | Reduction::Mean | Reduction::SqrtN => {
                let mut divisors = zeroed::<f64>(self.groups.count())?;
                for (group, divisor) in divisors.iter_mut().enumerate() {
                    *divisor = reduction.divisor(self.groups.members(group).len()).unwrap_or(1.0);
                }
                let column = (1..gradient.rank())
                    .fold(view_of(&mut divisors), |view, axis| view.repeated(axis, 1));
                self.spread((g / column).evaluated(isa, target.dtype())?.view(), target);
            }
            // Rows that tie share the gradient equally.
            Reduction::Max | Reduction::Min => {
                self.spread(self.reduced(reduction, data, data.dtype())?.view(), target);
                x.eq(target).write(isa, target)?;
                let ties = self.reduced(Reduction::Sum, target, DType::F64)?;
                let shares = self.spread_out(&(g / &ties), target.dtype())?;
                Expr::of(target).select(&shares, 0.0).write(isa, target)?;
            }
            Reduction::Product => {
                let mut others = self.products_of_others()?;
                let others = view_of(&mut others).reshaped(&data.shape()).expect("it is dense");
                (Expr::of(others) * &self.spread_out(&g, DType::F64)?).write(isa, target)?;
            }
        }
        Ok(())
    }

    /// The product of the segment's rows before each, times that of those after it. Dividing the
    /// whole product would fail for zeros and infinities, and where only that leaves the range.
    fn products_of_others(&self) -> Result<Vec<f64>> {
        /// A zero outweighs a product that has overflowed.
        fn times(a: f64, b: f64) -> f64 {
            if (a * b).is_nan() && !(a + b).is_nan() { 0.0 } else { a * b }
        }
        let terms = read_all::<f64>(self.rows.isa, self.rows.data)?;
        let width = terms.len() / self.ids.len();
        let (mut others, mut running) = (collected(repeat_n(1.0, terms.len()))?, zeroed(width)?);
        let mut sweep = |rows: &mut dyn Iterator<Item = usize>| {
            running.fill(1.0);
            for start in rows.map(|row| row * width) {
                let row = others[start..].iter_mut().zip(&terms[start..]);
                for (product, (other, &term)) in running.iter_mut().zip(row) {
                    (*other, *product) = (times(*other, *product), times(*product, term));
                }
            }
        };
        for group in 0..self.groups.count() {
            sweep(&mut self.groups.members(group));
            sweep(&mut self.groups.members(group).rev());
        }
        Ok(others)
    }

    fn reduced(&self, reduction: Reduction, data: &View, dtype: DType) -> Result<Scratch> {
        let result = Scratch::new(dtype, &self.rows.shape(self.groups.count()))?;
        let fold = Fold { isa: self.rows.isa, reduction, groups: &self.groups, vacant: ZERO };
        fold.run(data, result.view())?;
        Ok(result)
    }

    /// Gives each row of `target` its segment's row of `values`, which has the same type.
    fn spread(&self, values: &View, target: &View) {
        let rows = Tensors::leading(target.clone(), self.rows.rank);
        gather(&Tensors::leading(values.clone(), 1), &self.ids, &rows);
    }

    fn spread_out(&self, values: &Expr, dtype: DType) -> Result<Scratch> {
        let result = Scratch::new(dtype, &self.rows.data.shape())?;
        self.spread(values.evaluated(self.rows.isa, dtype)?.view(), result.view());
        Ok(result)
    }
}
