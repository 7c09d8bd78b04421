//! The regularised incomplete gamma and beta functions, in `f64`. Outside its domain each gives NaN.
//!
//! Section numbers are those of the NIST Digital Library of Mathematical Functions.

use std::f64::consts::TAU;

use libm::{erfc, exp, expm1, fma, lgamma, log, log1p};

use super::special::{digamma, stirling_remainder};

/// Series and fractions need a few times the root of the variance in terms.
const MOST_TERMS: u32 = 10_000;
/// Above this, the uniform expansion takes their place.
const LARGE_VARIANCE: f64 = 1e6;
/// Below this, P is so near 1 that Q would be lost in their difference.
const SMALL_SHAPE: f64 = 0.1;

/// P and Q. A small one is never a difference from 1.
pub fn gamma(a: f64, x: f64) -> [f64; 2] {
    if !(a > 0.0 && a.is_finite() && x >= 0.0) {
        return [f64::NAN; 2];
    } else if x == f64::INFINITY {
        return [1.0, 0.0];
    } else if a < SMALL_SHAPE && x < a + 1.0 {
        return gamma_of_small_shape(a, x);
    }
    let excess = x - a;
    let point = Point { excess, variance: a, decay: decay(a, excess, log(x)) };
    if point.variance > LARGE_VARIANCE {
        return point.tails(1.0);
    }
    let front = point.front(-stirling_remainder(a));
    if x < a + 1.0 {
        // §8.7
        let terms = (1..MOST_TERMS).scan(1.0, |term, k| {
            *term *= x / (a + f64::from(k));
            (*term > f64::EPSILON / 64.0).then_some(*term)
        });
        let lower = front / a * (1.0 + terms.sum::<f64>());
        [lower, 1.0 - lower]
    } else {
        // §8.9
        let upper =
            front / continued_fraction(excess + 1.0, |k| [k * (a - k), excess + 1.0 + 2.0 * k]);
        [1.0 - upper, upper]
    }
}

/// Both from the logarithm of P, by the alternating series of §8.7. Twenty terms do for x up to 1.1.
fn gamma_of_small_shape(a: f64, x: f64) -> [f64; 2] {
    let terms = (1..=20u32).map(f64::from).scan(1.0, |power: &mut f64, k| {
        *power *= -x / k;
        Some(*power / (a + k))
    });
    // The slope makes up for what 1 + a loses in rounding.
    let next = 1.0 + a;
    let log_factorial = lgamma(next) + (a - (next - 1.0)) * digamma(next);
    let log_lower = a * log(x) - log_factorial + log1p(a * terms.sum::<f64>());
    [exp(log_lower), -expm1(log_lower)]
}

/// The share of a beta distribution that lies below `x`.
pub fn beta(a: f64, b: f64, x: f64) -> f64 {
    let (total, y) = (a + b, 1.0 - x);
    if !(a > 0.0 && b > 0.0 && total.is_finite() && (0.0..=1.0).contains(&x)) {
        return f64::NAN;
    }
    // b x - a y cancels near the mean, so what rounding took from b x and from y is put back.
    let excess = fma(-a, y, b * x) + fma(b, x, -(b * x)) - a * (1.0 - y - x);
    let point = Point {
        excess,
        variance: a.min(b) * (a.max(b) / total),
        decay: decay(a, excess, log(x) + log(total)) + decay(b, -excess, log(y) + log(total)),
    };
    if point.variance > LARGE_VARIANCE {
        return point.tails((b - a) / total)[0];
    }
    let front =
        point.front(stirling_remainder(total) - stirling_remainder(a) - stirling_remainder(b));
    let share = match excess < y - x {
        true => front / beta_fraction(a, b, x, excess),
        false => 1.0 - front / beta_fraction(b, a, y, -excess),
    };
    share.clamp(0.0, 1.0)
}

/// The even part of the fraction of §8.17, after DiDonato and Morris. It takes the excess as given,
/// so it does not matter that an `x` near 1 has lost digits.
fn beta_fraction(a: f64, b: f64, x: f64, excess: f64) -> f64 {
    let rest = |m: f64| (a + m) / (a + 2.0 * m + 1.0) * (1.0 - excess + m * (2.0 - x));
    continued_fraction(rest(0.0), |m| {
        let (base, step) = (a + (m - 1.0), m * ((b - m) * x) / (a + (2.0 * m - 1.0)));
        [step * (base / (base + m) * ((base + b) * x)), m + step + rest(m)]
    })
}

/// Where a point lies in its distribution. Large parameters cancel in none of these.
struct Point {
    /// The distance from the mean, on the scale of the parameters.
    excess: f64,
    variance: f64,
    /// The logarithm of how many times smaller the [front](Self::front) is here than at the mean.
    decay: f64,
}

impl Point {
    /// xᵃ e⁻ˣ / Γ(a) or xᵃ (1 - x)ᵇ / B(a, b), given the Stirling remainders of its gamma functions.
    fn front(&self, remainders: f64) -> f64 {
        exp(0.5 * log(self.variance / TAU) + remainders - self.decay)
    }

    /// The shares below and above, by the first term of Temme's expansion (§8.12 and §8.18).
    /// `lean` is 0 for a symmetric distribution, and 1 for the gamma.
    fn tails(&self, lean: f64) -> [f64; 2] {
        let (deviation, z) = (self.variance.sqrt(), self.decay.sqrt().copysign(self.excess));
        let coefficient = match z.abs() < 1e-4 {
            true => lean / (3.0 * deviation),
            false => 1.0 / (z * 2f64.sqrt()) - deviation / self.excess,
        };
        let correction = coefficient * exp(-self.decay) / TAU.sqrt();
        [erfc(-z) / 2.0 + correction, erfc(z) / 2.0 - correction]
    }
}

/// `excess - a log(1 + excess / a)`, where `log_sum` is the logarithm of `a + excess`.
fn decay(a: f64, excess: f64, log_sum: f64) -> f64 {
    if excess.abs() > a / 2.0 {
        return excess - a * (log_sum - log(a));
    }
    // The logarithm is 2 artanh(r), whose first term cancels.
    let ratio = excess / a;
    let r = ratio / (2.0 + ratio);
    let series = (1..=16).rev().fold(0.0, |sum, k| (sum + 1.0 / f64::from(2 * k + 1)) * (r * r));
    r * (excess - a * (2.0 * series))
}

/// `first + a₁ / (b₁ + a₂ / (b₂ + …))` by Lentz's method, or NaN if it does not settle.
fn continued_fraction(first: f64, pair: impl Fn(f64) -> [f64; 2]) -> f64 {
    let nonzero = |x: f64| if x == 0.0 { 1e-300 } else { x };
    let (mut value, mut above, mut below) = (first, first, 0.0);
    for [a, b] in (1..MOST_TERMS).map(|k| pair(k.into())) {
        (above, below) = (nonzero(b + a / above), 1.0 / nonzero(b + a * below));
        value *= above * below;
        if (above * below - 1.0).abs() <= f64::EPSILON || value.is_nan() {
            return value;
        }
    }
    f64::NAN
}
