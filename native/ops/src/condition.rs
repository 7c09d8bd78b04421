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
        let stored = match dtype.is_floating() {
            true => with_type!(dtype, T => value.cast::<T>().cast()),
            false => value,
        };
        Ok(Mode::new(mode, tolerance)?.against(stored))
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

/// A condition that has yet to be given its value, which may differ from element to element.
#[derive(Clone, Copy)]
pub(crate) struct Mode {
    number: i64,
    /// The ends of the interval, unless they follow the value.
    ends: [Option<f64>; 2],
    /// How far from the value such an end lies.
    slack: f64,
    inside: bool,
}

impl Mode {
    /// By its number in `ConditionMode`.
    pub fn new(number: i64, tolerance: f64) -> Result<Self> {
        const TOP: Option<f64> = Some(f64::INFINITY);
        const BOTTOM: Option<f64> = Some(f64::NEG_INFINITY);
        let (ends, slack, inside) = match number {
            0 | 1 => ([None, None], tolerance, number == 0),
            2 | 5 | 6 | 12 => ([None, TOP], 0.0, matches!(number, 5 | 12)),
            3 | 4 | 7 | 13 => ([BOTTOM, None], 0.0, matches!(number, 4 | 13)),
            8 | 14 | 15 => ([TOP, TOP], 0.0, number != 14),
            9 => ([BOTTOM, TOP], 0.0, false),
            10 | 11 => ([None, None], 0.0, number == 10),
            _ => return Err(Error::argument(format_args!("there is no condition {number}"))),
        };
        Ok(Self { number, ends, slack, inside })
    }

    #[inline(always)]
    pub fn against(self, value: f64) -> Condition {
        let Self { number, ends: [low, high], slack, inside } = self;
        let (low, high) = (low.unwrap_or(value - slack), high.unwrap_or(value + slack));
        let on_magnitude = matches!(number, 6..=8 | 10 | 12..=15);
        // Nothing lies in an interval that ends at NaN, and only "not equal" holds against it.
        let inside = inside || (number != 11 && (low.is_nan() || high.is_nan()));
        let kept_bits = u64::MAX >> u32::from(on_magnitude);
        Condition { low, high, kept_bits, inside, for_nan: matches!(number, 9 | 11 | 15) }
    }
}
