//! The width of each instruction set's vectors, and the few primitives that it may do its own way.

use fearless_simd::prelude::*;
use half::f16;
use nd4j_array::DType;

use crate::Isa;
use crate::isa::dispatch;

/// The most elements of four bytes or more in a vector of any instruction set.
pub const MOST_LANES: usize = 16;

/// The elements in a vector.
#[inline(always)]
pub fn lanes(isa: Isa, dtype: DType) -> usize {
    #[inline(always)]
    fn bytes<S: Cpu>(_: S) -> usize {
        S::u8s::LEN
    }
    dispatch!(isa, simd => bytes(simd)) >> dtype.size().trailing_zeros()
}

/// An instruction set's token. The default methods are portable.
pub trait Cpu: Simd {
    /// Whether `mul_add` rounds only once.
    const FUSES: bool = true;

    /// Reads an even number of bytes, fewer than a vector holds, and zeroes the other lanes.
    ///
    /// # Safety
    /// Those bytes must be readable, and fewer than a vector holds.
    #[inline(always)]
    unsafe fn load_partial(self, source: *const u8, bytes: usize) -> Self::u8s {
        // SAFETY: passed on from the caller.
        unsafe { load_by_words(self, source, bytes) }
    }

    /// Writes the first `bytes` of a vector: an even number, and not all of them.
    ///
    /// # Safety
    /// Those bytes must be writable, and fewer than a vector holds.
    #[inline(always)]
    unsafe fn store_partial(self, vector: Self::u8s, target: *mut u8, bytes: usize) {
        let mut at = 0;
        for piece in [32, 16, 8, 4, 2] {
            if piece < Self::u8s::LEN && bytes & piece != 0 {
                let source = &vector.as_slice()[at..at + piece];
                // SAFETY: the pieces are the binary digits of `bytes`, so they add up to no more.
                unsafe { target.add(at).copy_from_nonoverlapping(source.as_ptr(), piece) };
                at += piece;
            }
        }
    }

    /// Copies whole cache lines, past the cache where the instruction set can.
    ///
    /// # Safety
    /// Both ranges must be valid, and apart or the same. `target` and `bytes` must divide by 64.
    #[inline(always)]
    unsafe fn stream(self, source: *const u8, target: *mut u8, bytes: usize) {
        // SAFETY: passed on from the caller.
        unsafe { target.copy_from(source, bytes) }
    }

    /// Converts IEEE halves exactly: the low lanes, then the high ones.
    #[inline(always)]
    fn widen_halves(self, halves: Self::u16s) -> [Self::f32s; 2] {
        let (low, high) = halves.widen();
        [widen_half_bits::<Self>(low), widen_half_bits::<Self>(high)]
    }

    /// Rounds to IEEE halves, ties to even: the inverse of [`Self::widen_halves`].
    #[inline(always)]
    fn narrow_to_halves(self, floats: [Self::f32s; 2]) -> Self::u16s {
        let lanes = Self::f32s::LEN;
        Self::u16s::from_fn(self, |i| f16::from_f32_const(floats[i / lanes][i % lanes]).to_bits())
    }
}

/// Builds a partial vector in registers; going through memory would stall the load that follows.
///
/// # Safety
/// An even number of `bytes` must be readable.
#[inline(always)]
pub(super) unsafe fn load_by_words<S: Simd>(simd: S, source: *const u8, bytes: usize) -> S::u8s {
    let (words, rest) = (bytes / 8, bytes % 8);
    let mut last = 0;
    // SAFETY: the four-byte and two-byte pieces are the binary digits of `rest`.
    unsafe {
        if rest & 2 != 0 {
            last = u64::from(source.add(bytes - 2).cast::<u16>().read_unaligned());
        }
        if rest & 4 != 0 {
            last = last << 32 | u64::from(source.add(bytes - rest).cast::<u32>().read_unaligned());
        }
    }
    let vector = S::u64s::from_fn(
        simd,
        #[inline(always)]
        |lane| match lane {
            // SAFETY: all eight bytes of this word are among the caller's.
            _ if lane < words => unsafe { source.cast::<u64>().add(lane).read_unaligned() },
            _ if lane == words => last,
            _ => 0,
        },
    );
    vector.bitcast()
}

#[inline(always)]
fn widen_half_bits<S: Simd>(bits: S::u32s) -> S::f32s {
    const EXPONENT_GAP: f32 = (1u128 << (127 - 15)) as f32;
    let simd = bits.token();
    // Multiplying moves the exponent to f32's bias, and normalises subnormals on the way.
    let magnitude = S::f32s::from_bits((bits & 0x7fff) << 13) * EXPONENT_GAP;
    let special = magnitude.simd_ge(65536.0);
    let top = special.select(S::u32s::splat(simd, 0x7f80_0000), S::u32s::splat(simd, 0));
    S::f32s::from_bits(magnitude.to_bits() | top | (bits & 0x8000) << 16)
}
