//! ND4J's `Conditions`. Every one asks whether a value, or its magnitude, lies in an interval.

use nd4j_array::{Bool, DType, Error, Line, Result, Run, with_type};
use nd4j_kernels::convert::{Cast, convert_line};
use nd4j_kernels::{Isa, dispatch};

/// A test of one element. Elements are compared as `f64`, as `Condition.apply` does in Java.
#[derive(Clone, Copy, Debug)]
pub struct Condition {
    /// The least value in the interval.
    pub low: f64,
    /// The greatest.
    pub high: f64,
    /// A mask on the element's bits, which may clear the sign.
    pub kept_bits: u64,
    /// The answer inside the interval; outside, it is the opposite.
    pub inside: bool,
    /// The answer for NaN.
    pub for_nan: bool,
}

impl Condition {
    /// The test that `ConditionMode` numbers `mode`, for elements of `dtype`. A floating type sees
    /// `value` as it would store it, so that a FLOAT 0.1 is not greater than 0.1.
    pub fn new(mode: i64, value: f64, tolerance: f64, dtype: DType) -> Result<Self> {
        const TOP: f64 = f64::INFINITY;
        let c = match dtype.is_floating() {
            true => with_type!(dtype, T => value.cast::<T>().cast()),
            false => value,
        };
        let (low, high, inside) = match mode {
            0 | 1 => (c - tolerance, c + tolerance, mode == 0),
            2 | 5 | 6 | 12 => (c, TOP, matches!(mode, 5 | 12)),
            3 | 4 | 7 | 13 => (-TOP, c, matches!(mode, 4 | 13)),
            8 | 14 | 15 => (TOP, TOP, mode != 14),
            9 => (-TOP, TOP, false),
            10 | 11 => (c, c, mode == 10),
            _ => return Err(Error::argument(format_args!("there is no condition {mode}"))),
        };
        let on_magnitude = matches!(mode, 6..=8 | 10 | 12..=15);
        // Nothing lies in an interval that ends at NaN, and only "not equal" holds against it.
        let inside = inside || (mode != 11 && (low.is_nan() || high.is_nan()));
        let kept_bits = u64::MAX >> u32::from(on_magnitude);
        Ok(Self { low, high, kept_bits, inside, for_nan: matches!(mode, 9 | 11 | 15) })
    }

    /// Whether one value passes.
    #[inline(always)]
    pub fn holds(&self, value: f64) -> bool {
        let v = f64::from_bits(value.to_bits() & self.kept_bits);
        let within = (v >= self.low) & (v <= self.high);
        if v.is_nan() { self.for_nan } else { within == self.inside }
    }

    /// Sets each flag to 1 if its element passes, else to 0. Panics on unequal lengths.
    pub fn mark(&self, isa: Isa, x: Line, flags: &mut [Bool]) {
        const BLOCK: usize = 256;
        assert_eq!(x.len(), flags.len());
        let (test, mut values) = (*self, [0.0; BLOCK]);
        for (block, flags) in flags.chunks_mut(BLOCK).enumerate() {
            let values = &mut values[..flags.len()];
            convert_line(isa, x.slice(block * BLOCK, flags.len()), Run::of(values).into());
            dispatch!(isa, _simd => for (flag, &value) in flags.iter_mut().zip(&*values) {
                *flag = Bool(test.holds(value).into());
            });
        }
    }
}
