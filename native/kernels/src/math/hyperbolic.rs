//! The hyperbolic functions and their inverses, in forms that neither cancel nor overflow early.

use std::f64::consts::LN_2;

use super::Lanes;
use crate::Float;
use crate::simd::Cpu;

/// Above this, x² ± 1 is x² in any precision.
const LARGE: f64 = 1e9;

impl<S: Cpu, F: Float> Lanes<S, F> {
    /// tanh x.
    #[inline(always)]
    pub fn tanh(self) -> Self {
        let rise = (self.abs() * 2.0).at_most(40.0).expm1();
        (rise / (rise + 2.0)).copysign(self)
    }

    /// sinh x.
    #[inline(always)]
    pub fn sinh(self) -> Self {
        let a = self.abs();
        let rise = a.expm1();
        let near = (rise + rise / (rise + 1.0)) * 0.5;
        a.gt(40.0).select(a.exp_times_two_to(-1.0), near).copysign(self)
    }

    /// cosh x.
    #[inline(always)]
    pub fn cosh(self) -> Self {
        let half = self.abs().exp_times_two_to(-1.0);
        half + 0.25 / half
    }

    /// asinh x.
    #[inline(always)]
    pub fn asinh(self) -> Self {
        let a = self.abs();
        a.log_of_sum(a + a * a / (1.0 + a.mul_add(a, 1.0).sqrt())).copysign(self)
    }

    /// acosh x.
    #[inline(always)]
    pub fn acosh(self) -> Self {
        let above = self - 1.0;
        self.lt(1.0).select(f64::NAN, self.log_of_sum(above + (above * (self + 1.0)).sqrt()))
    }

    /// ln(1 + `excess`), where that sum is x + √(x² ± 1).
    #[inline(always)]
    fn log_of_sum(self, excess: Self) -> Self {
        let large = self.gt(LARGE);
        large.select(self, excess).log1p() + large.select(LN_2 - 1.0 / self, 0.0)
    }

    /// atanh x.
    #[inline(always)]
    pub fn atanh(self) -> Self {
        let a = self.abs();
        (((a + a) / (1.0 - a)).log1p() * 0.5).copysign(self)
    }
}
