//! Gathers and scatters whose indices each give a position on several leading axes.

use nd4j_array::{Dims, Error, Result, View};
use nd4j_kernels::Isa;

use crate::custom::arguments::{mismatch, read_shape};
use crate::custom::{Call, Output, Plan, outputs, read_integers, read_number, zeroed};
use crate::movement::gather::gather;
use crate::movement::scatter::{Scatter, Update};
use crate::movement::tensors::Tensors;
use crate::{Number, fill};

/// An array whose last axis holds coordinates in an array of some shape.
struct Coordinates<'a> {
    indices: View<'a>,
    shape: Dims,
    /// How many axes each set of coordinates covers.
    depth: usize,
}

impl<'a> Coordinates<'a> {
    fn new(indices: &View<'a>, shape: Dims) -> Result<Self> {
        let depth = indices.axes()[indices.axis(-1)?].len;
        if depth > shape.len() {
            return Err(Error::argument(format_args!(
                "shape {shape:?} has fewer than {depth} axes"
            )));
        }
        Ok(Self { indices: indices.clone(), shape, depth })
    }

    /// That of all the slices that are picked.
    fn picked_shape(&self) -> Dims {
        let mut shape = self.indices.shape();
        shape.pop();
        shape.extend_from_slice(&self.shape[self.depth..]);
        shape
    }

    /// The row-major number of each slice, once its coordinates are checked.
    fn numbers(&self, isa: Isa) -> Result<Vec<i64>> {
        let count = self.indices.shape().iter().rev().skip(1).product();
        if self.depth == 0 {
            return zeroed(count);
        }
        // Each number replaces a coordinate that has been read.
        let (mut values, shape) = (read_integers(isa, &self.indices)?, &self.shape[..]);
        for k in 0..count {
            let position = &values[k * self.depth..][..self.depth];
            let number = position.iter().zip(shape).try_fold(0i64, |number, (&index, &len)| {
                ((index as u64) < len as u64)
                    .then(|| number.wrapping_mul(len as i64).wrapping_add(index))
            });
            values[k] = number.ok_or_else(|| {
                Error::argument(format_args!("index {position:?} is outside shape {shape:?}"))
            })?;
        }
        values.truncate(count);
        Ok(values)
    }

    fn check(&self, updates: &View) -> Result<()> {
        let (found, needed) = (updates.shape(), self.picked_shape());
        if found == needed || (updates.is_empty() && needed.contains(&0)) {
            return Ok(());
        }
        Err(Error::argument(format_args!("the updates have shape {found:?}, not {needed:?}")))
    }

    /// Updates an array that begins as one value.
    fn onto_constant(self, isa: Isa, value: Number, update: Update, updates: &'a View) -> Plan<'a> {
        Plan::single(Output::new(&self.shape, updates.dtype()), move |target| {
            let (indices, axes): (_, Dims) =
                (self.numbers(isa)?, (self.depth..target.rank()).collect());
            let scatter = Scatter { isa, update, axes: &axes, indices: &indices };
            scatter.check(target, updates)?;
            fill(isa, value, target)?;
            scatter.run(target, updates, target)
        })
    }
}

pub fn gather_nd<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, source) = (call.isa, call.input(0)?);
    let picks = Coordinates::new(call.input(1)?, source.shape())?;
    Ok(Plan::single(Output::new(&picks.picked_shape(), source.dtype()), move |target| {
        let target = Tensors::leading(target.clone(), picks.indices.rank() - 1);
        gather(&Tensors::leading(source.clone(), picks.depth), &picks.numbers(isa)?, &target);
        Ok(())
    }))
}

/// The inputs are the array, coordinates in it, and a slice of updates for each.
pub fn update(call: &Call, update: Update, given: &[View]) -> Result<()> {
    let ([target], source, updates) = (outputs(given)?, call.input(0)?, call.input(2)?);
    let picks = Coordinates::new(call.input(1)?, source.shape())?;
    picks.check(updates)?;
    let (indices, axes): (_, Dims) =
        (picks.numbers(call.isa)?, (picks.depth..source.rank()).collect());
    Scatter { isa: call.isa, update, axes: &axes, indices: &indices }.run(source, updates, target)
}

/// Adds to zeros. The inputs are coordinates, updates and the shape.
pub fn scatter_nd<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (updates, shape) = (call.input(1)?, read_shape(call.isa, call.input(2)?)?);
    let picks = Coordinates::new(call.input(0)?, shape)?;
    picks.check(updates)?;
    Ok(picks.onto_constant(call.isa, Number::Integer(0), Update::Add, updates))
}

/// The inputs are whole coordinates, the shape, the values, and optionally what stands elsewhere.
pub fn sparse_to_dense<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (indices, values) = (call.input(0)?, call.input(2)?);
    let shape = read_shape(call.isa, call.input(1)?)?;
    let indices =
        indices.reshaped(&[values.len(), shape.len()]).ok_or_else(|| mismatch(indices, values))?;
    let elsewhere = call.inputs.get(3).map_or(Ok(Number::Integer(0)), read_number)?;
    Ok(Coordinates::new(&indices, shape)?.onto_constant(
        call.isa,
        elsewhere,
        Update::Assign,
        values,
    ))
}
