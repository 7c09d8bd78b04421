//! Copies, casts and fills.

use nd4j_array::{Line, Result, Run, View, with_type};
use nd4j_kernels::Isa;
use nd4j_kernels::convert::Cast;
use nd4j_kernels::rearrange::convert_sheet;

use crate::align::{self, Pairing};
use crate::offload::Work;

/// A scalar argument. Integers are kept apart, since an `f64` would round large ones.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    /// A Java `long`.
    Integer(i64),
    /// A Java `double`.
    Real(f64),
}

impl Number {
    /// The value as a `T`.
    pub fn cast<T: Cast>(self) -> T {
        match self {
            Self::Integer(value) => value.cast(),
            Self::Real(value) => value.cast(),
        }
    }
}

/// Converts `source` into `target`. Equal lengths pair up in row-major order, whatever the shapes;
/// otherwise `source` is broadcast.
pub fn assign(isa: Isa, source: &View, target: &View) -> Result<()> {
    // Giving the target the source's shape may spare a copy that the other way round would need.
    if source.len() == target.len()
        && !source.same_shape(target)
        && let Some(reshaped) = target.reshaped(&source.shape())
    {
        return assign(isa, source, &reshaped);
    }
    align::for_each(isa, || Work::Copy, [source; 2], Pairing::RowMajor, target, &|[x, _, z]| {
        convert_sheet(isa, x, z)
    })
}

/// Sets every element of `target` to `value`.
pub fn fill(isa: Isa, value: Number, target: &View) -> Result<()> {
    with_type!(target.dtype(), T => {
        let mut value: T = value.cast();
        assign(isa, &Line::from(Run::repeat(&mut value, 1)).into(), target)
    })
}
