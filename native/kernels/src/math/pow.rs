//! Powers.

use super::Lanes;
use crate::Float;
use crate::simd::Cpu;

impl<S: Cpu, F: Float> Lanes<S, F> {
    /// xʸ, as exp(y·ln |x|) in extra precision, so that whole powers of whole numbers are exact.
    #[inline(always)]
    pub fn pow(self, exponent: Self) -> Self {
        let base = self.abs();
        let (log, log_low) = base.log_precise();
        let (product, product_low) = exponent.exact_product(log);
        let power = product.exp_precise(exponent.mul_add(log_low, product_low), self.like(1.0));
        let magnitude = (base.eq(1.0) | exponent.eq(0.0)).select(1.0, power);

        let whole = exponent.floor().eq(exponent);
        let odd = whole & (exponent * 0.5).floor().ne(exponent * 0.5);
        let undefined = self.lt(0.0) & self.is_finite() & !whole;
        undefined.select(f64::NAN, odd.select(magnitude.copysign(self), magnitude))
    }
}
