//! Arguments that arrive as arrays.

pub use nd4j_array::zeroed;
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

/// The most integers in a list that describes an op, such as a shape, axes or bounds.
const MOST_SETTINGS: usize = 1 << 10;

/// [`read_integers`] for such a list. What is made from it, a message included, is then small too.
pub fn read_settings(isa: Isa, view: &View) -> Result<Vec<i64>> {
    match view.len() {
        ..=MOST_SETTINGS => read_integers(isa, view),
        len => Err(Error::argument(format_args!(
            "a shape or a list of axes has {len} elements, which is more than {MOST_SETTINGS}"
        ))),
    }
}

/// Makes room for more values. Like the next one, it fails, and does not abort, without the memory.
pub fn reserve<T>(values: &mut Vec<T>, more: usize) -> Result<()> {
    let bytes = values.len().saturating_add(more).saturating_mul(size_of::<T>());
    values.try_reserve(more).map_err(|_| Error::memory(bytes))
}

/// What `collect` gives.
pub fn collected<T>(items: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    let (items, mut values) = (items.into_iter(), Vec::new());
    let (least, most) = items.size_hint();
    reserve(&mut values, least)?;
    if most == Some(least) {
        values.extend(items);
        return Ok(values);
    }
    for item in items {
        reserve(&mut values, 1)?;
        values.push(item);
    }
    Ok(values)
}

/// A slice as a vector.
pub fn view_of<T: Scalar>(values: &mut [T]) -> View<'_> {
    let len = values.len() as i64;
    View::new(Region::of(values), 0, &[len], &[1]).expect("a slice holds its elements")
}
