//! The circular functions and their inverses.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, PI};

use super::{Flags, Lanes};
use crate::Float;
use crate::simd::Cpu;

impl<S: Cpu, F: Float> Lanes<S, F> {
    /// The nearest multiple of π/2, counted in the low bits, and the sine and cosine of the rest.
    #[inline(always)]
    fn quadrant(self) -> (Self, Self, Self) {
        let counted = self.mul_add(FRAC_2_PI, Self::ROUNDER);
        let mut r = self;
        for part in F::HALF_PI {
            r = (counted - Self::ROUNDER).mul_add(-part.cast::<f64>(), r);
        }
        let square = r * r;
        let sin = (r * square).mul_add(square.polynomial(F::SIN), r);
        let cos = square.mul_add(square.mul_add(square.polynomial(F::COS), -0.5), 1.0);
        (counted, sin, cos)
    }

    #[inline(always)]
    fn has_bit(self, bit: u32) -> Flags<S, F> {
        Self::from_bits(self.bits() << (8 * size_of::<F>() as u32 - 1 - bit)).is_sign_negative()
    }

    /// The sine of an angle in this quadrant.
    #[inline(always)]
    fn turned(self, sin: Self, cos: Self) -> Self {
        let value = self.has_bit(0).select(cos, sin);
        self.has_bit(1).select(-value, value)
    }

    /// Past this angle the parts of π/2 no longer multiply exactly, and `libm` takes over.
    #[inline(always)]
    fn unless_huge(self, value: Self, function: fn(f64, f64) -> f64) -> Self {
        value.patch(self.abs().gt(Self::by_type(6400.0, 1.6e6)), [self; 2], function)
    }

    /// sin x.
    #[inline(always)]
    pub fn sin(self) -> Self {
        let (quadrant, sin, cos) = self.quadrant();
        self.unless_huge(self.eq(0.0).select(self, quadrant.turned(sin, cos)), |x, _| libm::sin(x))
    }

    /// cos x.
    #[inline(always)]
    pub fn cos(self) -> Self {
        let (quadrant, sin, cos) = self.quadrant();
        self.unless_huge((quadrant + 1.0).turned(sin, cos), |x, _| libm::cos(x))
    }

    /// tan x.
    #[inline(always)]
    pub fn tan(self) -> Self {
        let (quadrant, sin, cos) = self.quadrant();
        let odd = quadrant.has_bit(0);
        let ratio = odd.select(-cos, sin) / odd.select(sin, cos);
        self.unless_huge(self.eq(0.0).select(self, ratio), |x, _| libm::tan(x))
    }

    /// The angle of the point (`across`, `self`).
    #[inline(always)]
    pub fn atan2(self, across: Self) -> Self {
        let (y, x) = (self.abs(), across.abs());
        let steep = y.gt(x);
        // Two zeros or two infinities have no quotient.
        let slope =
            y.eq(x).select(y.gt(0.0).select(1.0, 0.0), steep.select(x, y) / steep.select(y, x));
        let square = slope * slope;
        let octant = (slope * square).mul_add(square.polynomial(F::ATAN), slope);
        let quadrant = steep.select(FRAC_PI_2 - octant, octant);
        across.is_sign_negative().select(PI - quadrant, quadrant).copysign(self)
    }

    /// asin x.
    #[inline(always)]
    pub fn asin(self) -> Self {
        self.atan2(((1.0 - self) * (1.0 + self)).sqrt())
    }

    /// acos x.
    #[inline(always)]
    pub fn acos(self) -> Self {
        ((1.0 - self) * (1.0 + self)).sqrt().atan2(self)
    }
}
