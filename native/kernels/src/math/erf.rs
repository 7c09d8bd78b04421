//! The error function and its complement.

use super::Lanes;
use crate::Float;
use crate::simd::Cpu;

impl<S: Cpu, F: Float> Lanes<S, F> {
    /// erfc |x|.
    #[inline(always)]
    fn upper_tail(self) -> Self {
        let a = self.abs().at_most(Self::by_type(10.5, 27.5));
        let shape = (((a - 2.0) / (a + 2.0)).polynomial(F::ERFC) + 1.0) / a.mul_add(2.0, 1.0);
        let (square, square_low) = (-a).exact_product(a);
        square.exp_precise(square_low, shape)
    }

    /// erf x.
    #[inline(always)]
    pub fn erf(self) -> Self {
        let near = self.mul_add((self * self).polynomial(F::ERF), self);
        // Far out the tail no longer matters, and would be slow where it is subnormal.
        let far = 1.0 - self.abs().at_most(6.0).upper_tail();
        self.abs().lt(1.0).select(near, far.copysign(self))
    }

    /// 1 − erf x.
    #[inline(always)]
    pub fn erfc(self) -> Self {
        let tail = self.upper_tail();
        self.lt(0.0).select(2.0 - tail, tail)
    }
}
