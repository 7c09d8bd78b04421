//! Conversion between any two element types.
//!
//! - To a floating type: rounded once, to nearest with ties to even.
//! - Integer to integer: the low bits, as in Java.
//! - Floating to integer: as Java's casts. The value is truncated towards zero, NaN gives 0, and
//!   it saturates to an `int` (a `long` for UINT32 and the 64-bit types) whose low bits are kept.
//!   UINT64 also holds values from 2^63 up.
//! - To BOOL: true unless zero.

use half::{bf16, f16};
use nd4j_array::{Bool, DType, Line, Run, Scalar, with_type};

use crate::isa::dispatch;
use crate::simd::{Contiguous, Cpu, Element, load_pack, store_pack};
use crate::{Isa, loops};

/// An element type that converts to and from all others, through a type that holds it exactly.
pub trait Cast: Scalar {
    /// This value as a `T`.
    fn cast<T: Cast>(self) -> T;
    /// Converts an `f32`.
    fn from_f32(value: f32) -> Self;
    /// Converts an `f64`.
    fn from_f64(value: f64) -> Self;
    /// Converts an `i64`.
    fn from_i64(value: i64) -> Self;
    /// Converts a `u64`.
    fn from_u64(value: u64) -> Self;
}

macro_rules! cast {
    ($($ty:ty: |$own:ident| $through:ident($exact:expr),
        |$v:ident| $from_f32:expr, $from_f64:expr, $from_integer:expr;)*) => {$(
        #[allow(clippy::unnecessary_cast, reason = "each type also converts from itself")]
        impl Cast for $ty {
            #[inline(always)]
            fn cast<T: Cast>(self) -> T {
                let $own = self;
                T::$through($exact)
            }
            #[inline(always)]
            fn from_f32($v: f32) -> Self {
                $from_f32
            }
            #[inline(always)]
            fn from_f64($v: f64) -> Self {
                $from_f64
            }
            #[inline(always)]
            fn from_i64($v: i64) -> Self {
                $from_integer
            }
            #[inline(always)]
            fn from_u64($v: u64) -> Self {
                $from_integer
            }
        }
    )*};
}

cast! {
    Bool: |x| from_i64((x.0 != 0).into()), |v| Bool((v != 0.0).into()), Bool((v != 0.0).into()), Bool((v != 0).into());
    i8: |x| from_i64(x.into()), |v| v as i32 as i8, v as i32 as i8, v as i8;
    u8: |x| from_i64(x.into()), |v| v as i32 as u8, v as i32 as u8, v as u8;
    i16: |x| from_i64(x.into()), |v| v as i32 as i16, v as i32 as i16, v as i16;
    u16: |x| from_i64(x.into()), |v| v as i32 as u16, v as i32 as u16, v as u16;
    i32: |x| from_i64(x.into()), |v| v as i32, v as i32, v as i32;
    u32: |x| from_i64(x.into()), |v| v as i64 as u32, v as i64 as u32, v as u32;
    i64: |x| from_i64(x), |v| v as i64, v as i64, v as i64;
    u64: |x| from_u64(x), |v| Self::from_f64(v.into()), if v < 0.0 { v as i64 as u64 } else { v as u64 }, v as u64;
    f32: |x| from_f32(x), |v| v, v as f32, v as f32;
    f64: |x| from_f64(x), |v| v.into(), v, v as f64;
    f16: |x| from_f32(x.to_f32_const()), |v| f16::from_f32_const(v), f16::from_f32_const(round_to_odd(v)), f16::from_f32_const(v as f32);
    bf16: |x| from_f32(x.to_f32_const()), |v| bf16::from_f32_const(v), bf16::from_f32_const(round_to_odd(v)), bf16::from_f32_const(round_integer_to_odd(v.into()));
}

/// Truncates to `f32`, and sets the last bit if anything was lost. Rounding that to a narrower
/// type gives what rounding `value` directly would.
#[inline(always)]
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    let rounded_away = f64::from(nearest).abs() > value.abs();
    let inexact = f64::from(nearest) != value;
    f32::from_bits((nearest.to_bits() - u32::from(rounded_away)) | u32::from(inexact))
}

/// [`round_to_odd`] for integers, which an `f64` may not hold.
#[inline(always)]
fn round_integer_to_odd(value: i128) -> f32 {
    let magnitude = value.unsigned_abs() as u64;
    let lost = (u64::BITS - f32::MANTISSA_DIGITS).saturating_sub(magnitude.leading_zeros());
    let kept = (magnitude >> lost | u64::from(magnitude.trailing_zeros() < lost)) << lost;
    if value < 0 { -(kept as f32) } else { kept as f32 }
}

/// [`convert`] for types that are known only at run time.
pub fn convert_line(isa: Isa, x: Line, y: Line) {
    with_type!(x.dtype(), A => with_type!(y.dtype(), B => convert::<A, B>(isa, x.run(), y.run())));
}

/// Converts `x` into `y`. The runs are equally long, and disjoint or the same.
#[inline(never)]
pub fn convert<A: Cast, B: Cast>(isa: Isa, x: Run<A>, y: Run<B>) {
    assert_eq!(x.len(), y.len());
    if x.stride() == 0 && !x.is_empty() {
        fill(isa, if A::DTYPE == B::DTYPE { x.bitcast().get(0) } else { x.get(0).cast() }, y);
    } else if A::DTYPE == B::DTYPE {
        loops::copy(isa, x.bitcast(), y);
    } else if !(x.is_contiguous() && y.is_contiguous()) {
        (0..x.len()).for_each(|i| y.set(i, x.get(i).cast()));
    } else if const { matches!((A::DTYPE, B::DTYPE), (DType::F16, DType::F32)) } {
        // SAFETY: both runs are contiguous, and equally long.
        dispatch!(isa, simd => unsafe { repack::<_, f16, f32>(simd, x.bitcast(), y.bitcast()) });
    } else if const { matches!((A::DTYPE, B::DTYPE), (DType::F32, DType::F16)) } {
        // SAFETY: as above.
        dispatch!(isa, simd => unsafe { repack::<_, f32, f16>(simd, x.bitcast(), y.bitcast()) });
    } else {
        // Knowing the strides, the compiler vectorises this.
        let (source, target) = (x.address(0), y.address(0));
        dispatch!(isa, _simd => for i in 0..x.len() {
            // SAFETY: both runs are contiguous, and hold element `i`.
            unsafe { target.add(i).write_unaligned(source.add(i).read_unaligned().cast()) };
        });
    }
}

/// # Safety
/// The runs must be contiguous and equally long, and their types keep lanes in order in a pack.
#[inline(always)]
unsafe fn repack<S: Cpu, A, B>(simd: S, x: Run<A>, y: Run<B>)
where
    A: Element<Float = f32>,
    B: Element<Float = f32>,
{
    let (n, pack) = (x.len(), A::per_pack::<S>());
    for at in (0..n).step_by(pack) {
        // SAFETY: the count stops at the end of both runs.
        unsafe {
            let values = load_pack::<Contiguous, S, A>(simd, x, at, n - at);
            store_pack::<Contiguous, S, B>(simd, values, y, at, n - at);
        }
    }
}

fn fill<T: Cast>(isa: Isa, value: T, y: Run<T>) {
    if !y.is_contiguous() {
        return (0..y.len()).for_each(|i| y.set(i, value));
    }
    let target = y.address(0);
    dispatch!(isa, _simd => for i in 0..y.len() {
        // SAFETY: the run is contiguous, and holds element `i`.
        unsafe { target.add(i).write_unaligned(value) };
    });
}
