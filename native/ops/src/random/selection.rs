//! Random choices of an array's own elements, which may have any type.

use nd4j_array::{Error, Result};

use super::draws::Draws;
use super::named::stream;
use crate::custom::arguments::read_shape;
use crate::custom::{Call, Output, Plan, zeroed};
use crate::movement::gather::gather;
use crate::movement::tensors::Tensors;

/// A block of the shape in the second input. Every place for it is equally likely.
pub fn crop<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (x, shape) = (call.input(0)?, read_shape(call.isa, call.input(1)?)?);
    let whole = x.shape();
    if shape.len() != whole.len() || shape.iter().zip(&whole).any(|(part, whole)| part > whole) {
        return Err(Error::argument(format_args!(
            "shape {whole:?} has no block of shape {shape:?}"
        )));
    }
    let mut draws = Draws::new(stream(call));
    let block = shape.iter().enumerate().fold(x.clone(), |block, (axis, &len)| {
        block.narrow(axis, draws.below(whole[axis] - len + 1), len)
    });
    Ok(Plan::copy(call, block, Output::new(&shape, x.dtype())))
}

/// The slices along the first axis, in any order with equal probability.
pub fn shuffle<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (x, mut draws) = (call.input(0)?, Draws::new(stream(call)));
    if x.rank() == 0 {
        return Ok(Plan::copy(call, x.clone(), Output::like(x)));
    }
    Ok(Plan::single(Output::like(x), move |z| {
        let mut order = zeroed::<i64>(x.axes()[0].len)?;
        for i in 0..order.len() {
            order[i] = i as i64;
            order.swap(i, draws.below(i + 1));
        }
        gather(&Tensors::leading(x.clone(), 1), &order, &Tensors::leading(z.clone(), 1));
        Ok(())
    }))
}
