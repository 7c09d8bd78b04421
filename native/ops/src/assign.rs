//! Copies, casts and fills.

use nd4j_array::{Error, Result, Run, Sequence, TASK_LEN, View, with_type};
use nd4j_kernels::Isa;
use nd4j_kernels::convert::{Cast, convert, convert_line};
use nd4j_kernels::traverse::{self, Writes};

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
    if let (Some(x), Some(z)) = (source.as_line(), target.as_line())
        && x.len() == z.len()
        && z.len() <= TASK_LEN
        && z.may_replace(x)
    {
        convert_line(isa, x, z);
        return Ok(());
    }
    if source.len() != target.len() {
        let repeated = source.broadcast_to(&target.shape()).ok_or_else(|| {
            let (from, to) = (source.shape(), target.shape());
            Error::argument(format_args!("shape {from:?} can neither fill nor broadcast to {to:?}"))
        })?;
        return assign(isa, &repeated, target);
    }
    with_type!(source.dtype(), A => with_type!(target.dtype(), B => {
        convert_all::<A, B>(isa, source, target)
    }))
}

/// Sets every element of `target` to `value`.
pub fn fill(isa: Isa, value: Number, target: &View) -> Result<()> {
    with_type!(target.dtype(), T => {
        let mut value: T = value.cast();
        let repeated = Run::repeat(&mut value, target.len()).into();
        traverse::write(isa, repeated, target.elements(), Writes::Y, |x, y| convert::<T, T>(isa, x, y))
    })
}

/// Traverses as unsigned words of the right widths, so that 169 pairs of types share 16 drivers.
fn convert_all<A: Cast, B: Cast>(isa: Isa, source: &View, target: &View) -> Result<()> {
    let (x, y): (Sequence<A::Bits>, Sequence<B::Bits>) = (source.elements(), target.elements());
    traverse::write(isa, x, y, Writes::Y, |x, y| convert::<A, B>(isa, x.bitcast(), y.bitcast()))
}
