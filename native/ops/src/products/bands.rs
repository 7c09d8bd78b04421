//! Diagonals and bands of the matrices in the last two axes, of any type.

use nd4j_array::{Error, Result, Scratch, View};
use nd4j_linalg::Batch;

use crate::custom::arguments::mismatch;
use crate::custom::{Call, Output, Plan, read_number};
use crate::fused::Expr;
use crate::gradients::incoming;
use crate::movement::fill_below;
use crate::reduce::{AxisSet, Op, Reducer};
use crate::{Number, assign, fill};

const ZERO: Number = Number::Integer(0);

pub fn trace<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, x) = (call.isa, call.input(0)?);
    let terms = diagonals(x)?;
    let last = terms.rank() - 1;
    let output = Output::reshaped(x, &terms.shape()[..last]);
    Ok(Plan::single(output, move |z| Reducer::new(isa, Op::Sum, AxisSet(1 << last)).of(&terms, z)))
}

pub fn diagonal_part<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let x = call.input(0)?;
    let part = diagonals(x)?;
    let output = Output::reshaped(x, &part.shape());
    Ok(Plan::copy(call, part, output))
}

/// Each vector along the last axis becomes the diagonal of a square.
pub fn from_diagonal<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, x) = (call.isa, call.input(0)?);
    let mut output = Output::like(x);
    output.shape.push(x.axes()[x.axis(-1)?].len);
    Ok(Plan::single(output, move |z| {
        fill(isa, ZERO, z)?;
        assign(isa, x, &diagonals(z)?)
    }))
}

pub fn with_diagonal<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, x, values) = (call.isa, call.input(0)?, call.input(1)?);
    let replaced = diagonals(x)?;
    if !replaced.same_shape(values) {
        return Err(mismatch(&replaced, values).about("the diagonal"));
    }
    Ok(Plan::single(Output::like(x), move |z| {
        assign(isa, x, z)?;
        assign(isa, values, &diagonals(z)?)
    }))
}

/// Keeps so many diagonals below the main one, and so many above. A negative count keeps all.
pub fn band_part<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, x) = (call.isa, call.input(0)?);
    let [rows, columns] = Batch::of(x)?.shape().map(|len| len as i64);
    let count = |k: usize| match call.inputs.get(1 + k) {
        Some(input) => read_number(input).map(Number::cast),
        None => call.integer(k),
    };
    let (below, above) = (count(0)?, count(1)?);
    Ok(Plan::direct(Output::like(x), move |z| {
        assign(isa, x, z)?;
        if below >= 0 {
            fill_below(isa, ZERO, -below, z)?;
        }
        if above >= 0 {
            // A half turn takes what is above the band to below it.
            let turned = z.reversed(z.rank() - 1).reversed(z.rank() - 2);
            fill_below(isa, ZERO, (columns - rows).saturating_sub(above), &turned)?;
        }
        Ok(())
    }))
}

/// `triu` takes a vector as every row of a square, so its gradient sums the rows.
pub fn upper_triangle_gradient<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, x, k) = (call.isa, call.input(0)?, call.integers.first().copied().unwrap_or(0));
    let shape = match x.rank() {
        0 => return Err(Error::argument("a scalar has no triangle")),
        1 => vec![x.len(); 2],
        _ => x.shape().to_vec(),
    };
    let gradient = incoming(call.input(1)?, &shape)?;
    Ok(Plan::single(Output::like(x), move |dx| {
        let square = (x.rank() == 1).then(|| Scratch::new(dx.dtype(), &shape)).transpose()?;
        let kept = square.as_ref().map_or(dx, Scratch::view);
        assign(isa, &gradient, kept)?;
        fill_below(isa, ZERO, k, kept)?;
        square.map_or(Ok(()), |square| Expr::of(&square).sum_into(isa, dx))
    }))
}

fn diagonals<'a>(view: &View<'a>) -> Result<View<'a>> {
    Batch::of(view)?;
    Ok(view.diagonal(view.rank() - 2, view.rank() - 1))
}
