//! Elements of any type as unsigned words that compare in the same order.

use nd4j_array::{DType, Plain};
use num_traits::{PrimInt, WrappingAdd, WrappingSub};

pub trait Word: Plain + PrimInt + WrappingAdd + WrappingSub + Into<u64> {}

impl<T: Plain + PrimInt + WrappingAdd + WrappingSub + Into<u64>> Word for T {}

/// A one-to-one map from bits to keys. In either direction, every NaN comes after every number.
#[derive(Clone, Copy)]
pub struct Keys<T> {
    /// Flipped first, to reverse the order.
    reversal: T,
    sign: T,
    /// The bits that count downwards in a negative value.
    magnitude: T,
    /// The number of negative NaNs, which wrap round from the bottom to the top.
    nans: T,
}

impl<T: Word> Keys<T> {
    pub fn new(dtype: DType, descending: bool) -> Self {
        let (none, all) = (T::zero(), T::max_value());
        let top = all ^ (all >> 1);
        let fraction_bits = match dtype {
            DType::Bf16 => 7,
            DType::F16 => 10,
            DType::F32 => 23,
            DType::F64 => 52,
            _ => 0,
        };
        let (reversal, magnitude) = if dtype.is_floating() { (top, !top) } else { (all, none) };
        Self {
            reversal: if descending { reversal } else { none },
            sign: if dtype.is_unsigned() || dtype == DType::Bool { none } else { top },
            magnitude,
            nans: !(all << fraction_bits),
        }
    }

    #[inline(always)]
    pub fn key(self, bits: T) -> T {
        (self.unfolded(bits ^ self.reversal) ^ self.sign).wrapping_sub(&self.nans)
    }

    #[inline(always)]
    pub fn bits(self, key: T) -> T {
        self.unfolded(key.wrapping_add(&self.nans) ^ self.sign) ^ self.reversal
    }

    /// Like [`Self::key`], but the two zeros are equal, and so are all NaNs.
    #[inline(always)]
    pub fn rank(self, bits: T) -> T {
        if self.nans.is_zero() {
            return self.key(bits);
        }
        let (size, infinity) = (bits & self.magnitude, self.magnitude ^ self.nans);
        match size {
            _ if size > infinity => T::max_value(),
            _ if size.is_zero() => self.key(size),
            _ => self.key(bits),
        }
    }

    #[inline(always)]
    fn unfolded(self, bits: T) -> T {
        bits ^ (bits.signed_shr(8 * size_of::<T>() as u32 - 1) & self.magnitude)
    }
}
