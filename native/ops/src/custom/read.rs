//! Arguments that arrive as arrays.

use nd4j_array::{Error, Region, Result, Scalar, View, with_type};
use nd4j_kernels::Isa;
use nd4j_kernels::convert::Cast;

use crate::{Number, assign, offload};

/// What the counters of a device call these reads.
const ARGUMENT: &str = "an array of arguments";

/// The one element of an array.
pub fn read_number(view: &View) -> Result<Number> {
    let line = view.as_line().filter(|line| line.len() == 1).ok_or_else(|| {
        Error::argument(format_args!("a scalar is needed, but the shape is {:?}", view.shape()))
    })?;
    offload::on_host(ARGUMENT, &[view], &[], || {
        Ok(with_type!(view.dtype(), T => {
            let value = line.run::<T>().get(0);
            if view.dtype().is_floating() { Number::Real(value.cast()) } else { Number::Integer(value.cast()) }
        }))
    })
}

/// The elements as integers. Unlike the array, they cannot change once they are checked.
pub fn read_integers(isa: Isa, view: &View) -> Result<Vec<i64>> {
    read_all(isa, view)
}

/// The elements in row-major order, converted to `T`.
pub fn read_all<T: Scalar>(isa: Isa, view: &View) -> Result<Vec<T>> {
    let mut values = zeroed(view.len())?;
    offload::on_host(ARGUMENT, &[view], &[], || assign(isa, view, &view_of(&mut values)))?;
    Ok(values)
}

/// Fails, and does not abort, if the memory cannot be had.
pub fn zeroed<T: Clone + Default>(len: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(len).map_err(|_| Error::memory(len.saturating_mul(size_of::<T>())))?;
    values.resize(len, T::default());
    Ok(values)
}

/// A slice as a vector.
pub fn view_of<T: Scalar>(values: &mut [T]) -> View<'_> {
    let len = values.len() as i64;
    View::new(Region::of(values), 0, &[len], &[1]).expect("a slice holds its elements")
}
