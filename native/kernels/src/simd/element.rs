//! Separates how a number is stored from the type in which it is computed.

use fearless_simd::prelude::*;
use half::{bf16, f16};
use nd4j_array::{Plain, Scalar};
use num_complex::Complex;

use super::Cpu;
use crate::convert::Cast;
use crate::math::Tables;

/// The native vector of `F`.
pub type Vector<S, F> = <F as SimdFloatElement>::Native<S>;

/// The native vector of unsigned integers as wide as `T`.
pub type Words<S, T> = <<T as Scalar>::Bits as SimdIntElement>::Native<S>;

/// The unit that formulas work on. Real elements fill both vectors, in an order that is fixed for
/// their type. Complex ones have their real parts in the first and imaginary parts in the second.
pub type Pack<S, F> = [Vector<S, F>; 2];

/// A type that arithmetic is done in: `f32` or `f64`.
pub trait Float: SimdFloatElement + num_traits::Float + Real<Float = Self> + Tables {
    /// Multiplying by this makes room for the square of any finite value, and dividing by it keeps
    /// the square of any subnormal one normal. It is a power of two, so both are exact.
    const SQUARE_ROOM: Self;

    /// The same values as `f64`; lanes left over are zero.
    fn widen<S: Simd>(vector: Vector<S, Self>) -> [S::f64s; 2];

    /// Adds the lanes to those of `total`.
    fn accumulate<S: Simd>(total: S::f64s, vector: Vector<S, Self>) -> S::f64s;
}

impl Float for f32 {
    const SQUARE_ROOM: Self = f32::from_bits((127 - 86) << 23);

    #[inline(always)]
    fn widen<S: Simd>(vector: S::f32s) -> [S::f64s; 2] {
        vector.widen().into()
    }

    #[inline(always)]
    fn accumulate<S: Simd>(total: S::f64s, vector: S::f32s) -> S::f64s {
        let (low, high) = vector.widen();
        total + (low + high)
    }
}

impl Float for f64 {
    const SQUARE_ROOM: Self = f64::from_bits((1023 - 600) << 52);

    #[inline(always)]
    fn widen<S: Simd>(vector: S::f64s) -> [S::f64s; 2] {
        [vector, S::f64s::splat(vector.token(), 0.0)]
    }

    #[inline(always)]
    fn accumulate<S: Simd>(total: S::f64s, vector: S::f64s) -> S::f64s {
        total + vector
    }
}

/// A real or complex floating type, as stored.
pub trait Element: Plain {
    /// The type that it is computed in.
    type Float: Float;
    /// How many vectors of memory make a pack: one or two.
    const STORED_VECTORS: usize = 2;
    /// Whether a pack's two vectors are real and imaginary parts.
    const COMPLEX: bool = false;

    /// Converts stored bits exactly.
    fn unpack<S: Cpu>(simd: S, stored: [S::u8s; 2]) -> Pack<S, Self::Float>;

    /// Rounds once, to nearest with ties to even.
    fn pack<S: Cpu>(simd: S, pack: Pack<S, Self::Float>) -> [S::u8s; 2];

    /// The number of elements in a pack.
    #[inline(always)]
    fn per_pack<S: Cpu>() -> usize {
        Self::STORED_VECTORS * S::u8s::LEN / size_of::<Self>()
    }
}

/// One of ND4J's four floating types.
pub trait Real: Element + Scalar<Bits: SimdIntElement> + Cast {
    /// The bits of infinity. Magnitudes order as their bits do, and only NaNs lie above these.
    const INFINITY_BITS: Self::Bits;

    /// The bits of stored elements, without their signs.
    fn magnitude_bits<S: Simd>(stored: S::u8s) -> Words<S, Self>;
}

macro_rules! real {
    ($($ty:ty: $word:ty),*) => {$(
        impl Real for $ty {
            const INFINITY_BITS: $word = <$ty>::INFINITY.to_bits();

            #[inline(always)]
            fn magnitude_bits<S: Simd>(stored: S::u8s) -> Words<S, Self> {
                stored.bitcast::<Words<S, Self>>() & (<$word>::MAX >> 1)
            }
        }
    )*};
}
real!(f16: u16, bf16: u16, f32: u32, f64: u64);

macro_rules! native {
    ($($ty:ty),*) => {$(
        impl Element for $ty {
            type Float = $ty;

            #[inline(always)]
            fn unpack<S: Cpu>(_: S, [low, high]: [S::u8s; 2]) -> Pack<S, $ty> {
                [low.bitcast(), high.bitcast()]
            }

            #[inline(always)]
            fn pack<S: Cpu>(_: S, [low, high]: Pack<S, $ty>) -> [S::u8s; 2] {
                [low.bitcast(), high.bitcast()]
            }
        }
    )*};
}
native!(f32, f64);

impl Element for f16 {
    type Float = f32;
    const STORED_VECTORS: usize = 1;

    #[inline(always)]
    fn unpack<S: Cpu>(simd: S, [stored, _]: [S::u8s; 2]) -> Pack<S, f32> {
        simd.widen_halves(stored.bitcast())
    }

    #[inline(always)]
    fn pack<S: Cpu>(simd: S, pack: Pack<S, f32>) -> [S::u8s; 2] {
        [simd.narrow_to_halves(pack).bitcast(); 2]
    }
}

/// A bfloat16 is the top half of an `f32`, so even and odd elements part without a shuffle.
impl Element for bf16 {
    type Float = f32;
    const STORED_VECTORS: usize = 1;

    #[inline(always)]
    fn unpack<S: Cpu>(_: S, [stored, _]: [S::u8s; 2]) -> Pack<S, f32> {
        let pairs: S::u32s = stored.bitcast();
        [S::f32s::from_bits(pairs << 16), S::f32s::from_bits(pairs & 0xffff_0000)]
    }

    #[inline(always)]
    fn pack<S: Cpu>(_: S, [even, odd]: Pack<S, f32>) -> [S::u8s; 2] {
        [(round_top_half::<S>(even) >> 16 | round_top_half::<S>(odd) & 0xffff_0000).bitcast(); 2]
    }
}

#[inline(always)]
fn round_top_half<S: Simd>(value: S::f32s) -> S::u32s {
    let bits = value.to_bits();
    // A NaN is only quietened: rounding its payload could carry into the sign.
    value.is_nan().select(bits | 0x0040_0000, bits + 0x7fff + (bits >> 16 & 1))
}

impl<F: Float> Element for Complex<F> {
    type Float = F;
    const COMPLEX: bool = true;

    #[inline(always)]
    fn unpack<S: Cpu>(simd: S, stored: [S::u8s; 2]) -> Pack<S, F> {
        let [low, high] = F::unpack(simd, stored);
        low.deinterleave(high).into()
    }

    #[inline(always)]
    fn pack<S: Cpu>(simd: S, [re, im]: Pack<S, F>) -> [S::u8s; 2] {
        F::pack(simd, re.interleave(im).into())
    }
}
