//! Deals rows out to several arrays, and puts them together again.

use nd4j_array::{Dims, Error, Result, View};
use nd4j_kernels::Isa;

use super::groups::Groups;
use crate::custom::arguments::{check_indices, common_type, length, mismatch, size};
use crate::custom::{Call, Output, Plan, collected, read_integers, reserve, zeroed};
use crate::gradients::incoming;
use crate::movement::gather::gather;
use crate::movement::scatter::{Scatter, Update};
use crate::movement::split::part_count;
use crate::movement::tensors::Tensors;
use crate::{Number, assign, fill};

/// The shape of so many rows of `data`, which has one for each element of `indices`.
fn rows_shape(count: usize, data: &View, indices: &View) -> Result<Dims> {
    let shape = data.shape();
    let row = shape.strip_prefix(&indices.shape()[..]).ok_or_else(|| mismatch(data, indices))?;
    Ok([count].iter().chain(row).copied().collect())
}

/// The rows of each part. The second input gives each row's part, and the integer counts the parts.
fn parts(call: &Call) -> Result<Vec<Vec<i64>>> {
    let count = part_count(size(call.integer(0)?)?)?;
    let groups = Groups::new(&read_integers(call.isa, call.input(1)?)?, count)?;
    let mut parts = zeroed(count)?;
    for (part, rows) in parts.iter_mut().enumerate() {
        *rows = collected(groups.members(part).map(|row| row as i64))?;
    }
    Ok(parts)
}

/// Overwrites the rows that the first `rank` axes of `target` number.
fn put(isa: Isa, rows: &View, indices: &[i64], rank: usize, target: &View) -> Result<()> {
    let axes: Dims = (rank..target.rank()).collect();
    Scatter { isa, update: Update::Assign, axes: &axes, indices }.run(target, rows, target)
}

pub fn partition<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (data, ids, parts) = (call.input(0)?, call.input(1)?, parts(call)?);
    let mut outputs = Vec::new();
    reserve(&mut outputs, parts.len())?;
    for rows in &parts {
        outputs.push(Output::reshaped(data, &rows_shape(rows.len(), data, ids)?));
    }
    Ok(Plan::new(outputs, move |targets| {
        let source = Tensors::leading(data.clone(), ids.rank());
        for (rows, target) in parts.iter().zip(targets).filter(|(_, target)| !target.is_empty()) {
            gather(&source, rows, &Tensors::leading(target.clone(), 1));
        }
        Ok(())
    }))
}

/// A gradient for each part follows the two inputs. The second output is a copy of the second input.
pub fn gradient<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, data, ids, parts) = (call.isa, call.input(0)?, call.input(1)?, parts(call)?);
    let gradient = |(k, rows): (usize, &Vec<i64>)| {
        incoming(call.input(k + 2)?, &rows_shape(rows.len(), data, ids)?)
    };
    rows_shape(0, data, ids)?;
    let gradients = parts.iter().enumerate().map(gradient).collect::<Result<Vec<_>>>()?;
    Ok(Plan::new(vec![Output::like(data), Output::like(ids)], move |targets| {
        for (gradient, rows) in gradients.iter().zip(&parts).filter(|_| !data.is_empty()) {
            put(isa, gradient, rows, ids.rank(), &targets[0])?;
        }
        assign(isa, ids, &targets[1])
    }))
}

/// The inputs are some arrays of indices, then the rows for each. The last row for an index wins.
pub fn stitch<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, (indices, arrays)) = (call.isa, call.inputs.split_at(call.inputs.len() / 2));
    if indices.len() != arrays.len() {
        return Err(Error::argument("each array of indices needs an array of rows"));
    }
    let dtype = common_type(arrays)?;
    let lists = indices.iter().map(|list| read_integers(isa, list)).collect::<Result<Vec<_>>>()?;
    let count = lists.iter().flatten().map(|&index| index.max(0) as usize + 1).max().unwrap_or(0);
    lists.iter().try_for_each(|list| check_indices(list, count))?;
    // An array without rows may have lost its shape.
    let mut filled =
        arrays.iter().zip(indices).filter(|(rows, list)| !(rows.is_empty() && list.is_empty()));
    let (first, list) = filled.next().unwrap_or((&arrays[0], &indices[0]));
    let shape = rows_shape(length(Some(count))?, first, list)?;
    for (other, list) in filled {
        if rows_shape(count, other, list)? != shape {
            return Err(mismatch(first, other));
        }
    }
    Ok(Plan::single(Output::new(&shape, dtype), move |target| {
        fill(isa, Number::Integer(0), target)?;
        arrays.iter().zip(&lists).try_for_each(|(rows, list)| put(isa, rows, list, 1, target))
    }))
}
