//! Safe vector code on contiguous rows of `f32` or `f64`, for the kernels of every family.
//!
//! A [`Row`] loads, stores and sums vectors, and is the only `unsafe` part. A kernel that is generic
//! over its type and instruction set is called through [`vectorised!`]. For one that is a single
//! formula, [`pass!`] also supplies the loop.

mod pass;
mod row;

use nd4j_kernels::Float;
use nd4j_kernels::math::Lanes;
use nd4j_kernels::simd::Cpu;

pub(crate) use self::pass::{Pass, pass};
pub use self::row::{Row, add_to, positions};

/// Calls a generic kernel with the instruction set's token, and with `$dtype` as its last type.
macro_rules! vectorised {
    ($isa:expr, $dtype:expr, $kernel:ident($($argument:expr),*)) => {
        match $dtype {
            nd4j_array::DType::F64 => {
                nd4j_kernels::dispatch!($isa, simd => $kernel::<_, f64>(simd, $($argument),*))
            }
            _ => nd4j_kernels::dispatch!($isa, simd => $kernel::<_, f32>(simd, $($argument),*)),
        }
    };
}
pub(crate) use vectorised;

/// eˣ, but zero where that would be nearly subnormal, since processors are slow with such numbers.
#[inline(always)]
pub fn exp_or_zero<S: Cpu, F: Float>(x: Lanes<S, F>) -> Lanes<S, F> {
    let is_negligible = x.lt(if size_of::<F>() == 4 { -80.0 } else { -700.0 });
    is_negligible.select(0.0, is_negligible.select(0.0, x).exp())
}
