//! Arguments that arrive as arrays.

use nd4j_array::{Error, Region, Result, View, with_type};
use nd4j_kernels::Isa;
use nd4j_kernels::convert::Cast;

use crate::{Number, assign};

/// The one element of an array.
pub fn read_number(view: &View) -> Result<Number> {
    let line = view.as_line().filter(|line| line.len() == 1).ok_or_else(|| {
        Error::argument(format_args!("a scalar is needed, but the shape is {:?}", view.shape()))
    })?;
    Ok(with_type!(view.dtype(), T => {
        let value = line.run::<T>().get(0);
        if view.dtype().is_floating() { Number::Real(value.cast()) } else { Number::Integer(value.cast()) }
    }))
}

/// A copy of the elements in row-major order. Unlike the array, it cannot change once checked.
pub fn read_integers(isa: Isa, view: &View) -> Result<Vec<i64>> {
    let mut values = Vec::new();
    let len = view.len();
    values.try_reserve_exact(len).map_err(|_| Error::memory(len.saturating_mul(8)))?;
    values.resize(len, 0);
    assign(isa, view, &View::new(Region::of(&mut values), 0, &[len as i64], &[1])?)?;
    Ok(values)
}
