//! Vector moves on raw addresses, for the kernels.

use fearless_simd::prelude::*;
use nd4j_kernels::Float;
use nd4j_kernels::simd::{Cpu, Vector};

/// Runs `$body` with `$F` as `f32` or `f64`; panics for another type.
macro_rules! with_float {
    ($dtype:expr, $F:ident => $body:expr) => {
        match $dtype {
            nd4j_array::DType::F32 => {
                type $F = f32;
                $body
            }
            nd4j_array::DType::F64 => {
                type $F = f64;
                $body
            }
            other => unreachable!("no kernel works in {other}"),
        }
    };
}
pub(crate) use with_float;

/// Reads `count` elements, or a whole vector if that is fewer. The other lanes are zero.
///
/// # Safety
/// Those elements must be readable, and be at least one.
#[inline(always)]
pub(crate) unsafe fn load<S: Cpu, F: Float>(simd: S, from: *const F, count: usize) -> Vector<S, F> {
    // SAFETY: passed on from the caller.
    let bytes = unsafe {
        if count >= Vector::<S, F>::LEN {
            return from.cast::<Vector<S, F>>().read_unaligned();
        }
        simd.load_partial(from.cast(), count * size_of::<F>())
    };
    F::unpack(simd, [bytes; 2])[0]
}

/// Writes `count` elements, or the whole vector if that is fewer.
///
/// # Safety
/// Those elements must be writable, and be at least one.
#[inline(always)]
pub(crate) unsafe fn store<S: Cpu, F: Float>(vector: Vector<S, F>, to: *mut F, count: usize) {
    let simd = vector.token();
    // SAFETY: passed on from the caller.
    unsafe {
        if count >= Vector::<S, F>::LEN {
            return to.cast::<Vector<S, F>>().write_unaligned(vector);
        }
        simd.store_partial(F::pack(simd, [vector; 2])[0], to.cast(), count * size_of::<F>());
    }
}
