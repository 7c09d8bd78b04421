//! Diagonals and triangles.

use nd4j_array::{DType, Dims, Error, Result, View};
use nd4j_kernels::Isa;

use crate::custom::arguments::{dtype, is_column_major, joined_or_integers, size, sizes};
use crate::custom::{Call, Output, Plan};
use crate::{Number, assign, fill};

const ZERO: Number = Number::Integer(0);
const ONE: Number = Number::Integer(1);

/// The elements whose first half of indices equals the second.
fn diagonal<'a>(view: &View<'a>) -> View<'a> {
    let half = view.rank() / 2;
    (0..half).fold(view.clone(), |view, axis| view.diagonal(axis, half))
}

/// A vector, row or column gives a matrix. Any other shape is doubled.
pub fn diag<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, source) = (call.isa, call.input(0)?);
    let shape = match *source.shape() {
        [] | [1, _] | [_, 1] => vec![source.len(); 2],
        ref shape => shape.repeat(2),
    };
    Ok(Plan::single(Output::reshaped(source, &shape), move |target| {
        fill(isa, ZERO, target)?;
        assign(isa, source, &diagonal(target))
    }))
}

pub fn diag_part<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let source = call.input(0)?;
    if source.rank() == 0 || source.rank() % 2 == 1 {
        return Err(Error::argument(format_args!("shape {:?} has no diagonal", source.shape())));
    }
    let part = diagonal(source);
    let output = Output::reshaped(source, &part.shape());
    Ok(Plan::copy(call, part, output))
}

/// Its numbers are an optional negated order, rows, optional columns, and then the batch's shape.
pub fn eye<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let numbers = joined_or_integers(call, call.inputs)?;
    let order = numbers.first().filter(|&&first| first < 0).copied().and_then(is_column_major);
    let shape: Dims = match *sizes(&numbers[usize::from(order.is_some())..])? {
        [] => return Err(Error::argument("the number of rows is missing")),
        [rows] => [rows; 2][..].into(),
        [rows, columns, ref batch @ ..] => batch.iter().copied().chain([rows, columns]).collect(),
    };
    let dtype = match (call.dtypes, call.reals) {
        ([dtype, ..], _) => *dtype,
        (_, [code, ..]) => dtype(*code as i64)?,
        _ => DType::F32,
    };
    let isa = call.isa;
    Ok(Plan::direct(Output { shape, dtype, column_major: order == Some(true) }, move |target| {
        fill(isa, ZERO, target)?;
        fill(isa, ONE, &target.diagonal(target.rank() - 2, target.rank() - 1))
    }))
}

/// Ones on and below diagonal `k`. The integers are rows, and optionally columns and `k`.
pub fn tri<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, rows) = (call.isa, call.integer(0)?);
    let shape = [size(rows)?, size(call.integers.get(1).copied().unwrap_or(rows))?];
    let k = call.integers.get(2).copied().unwrap_or(0);
    let dtype = call.dtypes.first().copied().unwrap_or(DType::F32);
    Ok(Plan::direct(Output::new(&shape, dtype), move |target| {
        fill(isa, ZERO, target)?;
        fill_below(isa, ONE, k.saturating_add(1), target)
    }))
}

/// Zeroes what is below diagonal `k` of the last two axes. A vector is every row of a square.
pub fn triu<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, input, k) = (call.isa, call.input(0)?, call.integers.first().copied().unwrap_or(0));
    let source = match input.rank() {
        0 => return Err(Error::argument("a scalar has no triangle")),
        1 => input.broadcast_to(&[input.len(); 2]),
        _ => Some(input.clone()),
    };
    let source = source.ok_or_else(|| Error::argument("the vector is too long for a square"))?;
    Ok(Plan::direct(Output::like(&source), move |target| {
        assign(isa, &source, target)?;
        fill_below(isa, ZERO, k, target)
    }))
}

/// Sets the elements whose column is less than their row plus `k`.
pub fn fill_below(isa: Isa, value: Number, k: i64, target: &View) -> Result<()> {
    let (down, across) = (target.rank() - 2, target.rank() - 1);
    let (rows, columns) = (target.axes()[down].len, target.axes()[across].len);
    let first_row_with = |len: usize| (len as i128 - i128::from(k)).clamp(0, rows as i128) as usize;
    let first_full = first_row_with(columns);
    for row in first_row_with(1)..first_full {
        let len = row.wrapping_add_signed(k as isize);
        fill(isa, value, &target.narrow(across, 0, len).index(down, row))?;
    }
    fill(isa, value, &target.narrow(down, first_full, rows - first_full))
}
