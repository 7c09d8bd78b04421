//! The chains that Java builds, as a named op.
//!
//! Its integers are the reduction's number or −1, the count of axes, the axes, and then four words
//! for each step: a kind or the key of a formula, and the operands. The last step is the result.

use nd4j_array::{DType, Dims, Error, Result, View};

use super::fold::fold;
use super::program::Program;
use super::run::run;
use crate::custom::arguments::reduced_axes;
use crate::custom::{Call, CustomOp, Output, Plan, planned, view_of};
use crate::elementwise;
use crate::reduce::{self, AxisSet, Reducer};

pub(crate) const NAMED: &[CustomOp] = &[planned!("Nd4j.fused", plan)];

/// Its operand is the number of an input.
const INPUT: i64 = -1;
/// Its operand is the number of a real argument.
const NUMBER: i64 = -2;
const SELECT: i64 = -3;

fn plan<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, reduction) = (call.isa, call.integer(0)?);
    let rest = call.integers.get(2..).zip(usize::try_from(call.integer(1)?).ok());
    let (axes, steps) =
        rest.and_then(|(rest, count)| rest.split_at_checked(count)).ok_or_else(malformed)?;
    let program = decode(call, steps)?;
    let shape = program.shape_beside(&[])?;
    let dtype = floating_type(&program.arrays);
    if reduction < 0 {
        let dtype = if program.is_comparison(program.results[0]) { DType::Bool } else { dtype };
        let whole = program.arrays.iter().find(|array| array.shape() == shape);
        let column_major = whole.is_some_and(|array| Output::like(array).column_major);
        let output = Output { shape, dtype, column_major };
        return Ok(Plan::direct(output, move |z| run(isa, &program, &[z])));
    }

    let op = reduce::Op::from_code(reduction.try_into().map_err(|_| malformed())?)?;
    let axes = reduced_axes_of(&shape, axes)?;
    let kept: Dims = (0..shape.len()).filter(|&k| !axes.contains(k)).map(|k| shape[k]).collect();
    let reducer = Reducer::new(isa, op, axes);
    Ok(Plan::direct(Output::new(&kept, dtype), move |z| fold(reducer, &program, &shape, z)))
}

fn malformed() -> Error {
    Error::argument("the integers are not the steps of a chain")
}

fn decode<'a>(call: &Call<'a>, words: &[i64]) -> Result<Program<'a>> {
    let (mut program, mut steps) = (Program::default(), Vec::<usize>::new());
    for &[kind, a, b, c] in words.as_chunks().0 {
        let earlier = |word: i64| steps.get(word as usize).copied().ok_or_else(malformed);
        let argument = usize::try_from(a).map_err(|_| malformed())?;
        let step = match kind {
            INPUT => program.read(call.input(argument)?),
            NUMBER => program.number(call.real(argument)?),
            SELECT => program.select([earlier(a)?, earlier(b)?, earlier(c)?]),
            key => {
                let formula = nd4j_formulas::all().nth(key as usize / 2).ok_or_else(malformed)?;
                let op = elementwise::Op { reversed: key % 2 == 1, ..formula.into() };
                program.formula(op, [earlier(a)?, earlier(b)?])
            }
        };
        steps.push(step);
    }
    program.deliver(steps.pop().ok_or_else(malformed)?);
    Ok(program)
}

/// The narrowest floating type that holds all the floating arrays, or DOUBLE if there are none.
fn floating_type(arrays: &[View]) -> DType {
    let widen = |a: DType, b: DType| match (a, b) {
        _ if a == b => a,
        (DType::F64, _) | (_, DType::F64) => DType::F64,
        _ => DType::F32,
    };
    let types = arrays.iter().map(View::dtype).filter(|dtype| dtype.is_floating());
    types.reduce(widen).unwrap_or(DType::F64)
}

/// The values of a chain never exist as an array, so one repeated byte stands for them.
fn reduced_axes_of(shape: &[usize], numbers: &[i64]) -> Result<AxisSet> {
    let mut byte = [0u8];
    let values = view_of(&mut byte).broadcast_to(shape).ok_or_else(|| Error::memory(usize::MAX))?;
    reduced_axes(&values, numbers)
}
