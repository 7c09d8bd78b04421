//! The relatives of the gamma function, in `f64`. Outside its domain each gives NaN.
//!
//! Section numbers are those of the NIST Digital Library of Mathematical Functions.

use std::f64::consts::PI;

use libm::{erfc, exp, expm1, lgamma, log, log1p, pow, tan};

/// B₂, B₄, … B₁₆.
const BERNOULLI: [f64; 8] = [
    1.0 / 6.0,
    -1.0 / 30.0,
    1.0 / 42.0,
    -1.0 / 30.0,
    5.0 / 66.0,
    -691.0 / 2730.0,
    7.0 / 6.0,
    -3617.0 / 510.0,
];
/// From here up, the asymptotic series are exact to rounding.
const FAR: f64 = 16.0;
/// Series and fractions need a few times the root of their parameter in terms.
const MOST_TERMS: u32 = 10_000;
/// Above this, the incomplete gamma functions take their uniform expansion.
const LARGE_SHAPE: f64 = 1e5;
/// Below this, P is so near 1 that Q would be lost in their difference.
const SMALL_SHAPE: f64 = 0.1;

/// By reflection, recurrence, and the series of §5.11.
pub fn digamma(mut x: f64) -> f64 {
    if x == 0.0 {
        return -1.0 / x;
    } else if x < 0.0 {
        let fraction = x - x.round();
        return if fraction == 0.0 { f64::NAN } else { digamma(1.0 - x) - PI / tan(PI * fraction) };
    }
    let mut skipped = 0.0;
    while x < FAR {
        (skipped, x) = (skipped + 1.0 / x, x + 1.0);
    }
    let terms = BERNOULLI.iter().enumerate().rev();
    let series = terms.fold(0.0, |sum, (k, b)| (sum + b / (2 * k + 2) as f64) / (x * x));
    log(x) - 0.5 / x - series - skipped
}

/// The derivative of order `n` of the digamma function, for positive `x`.
pub fn polygamma(n: f64, x: f64) -> f64 {
    if n == 0.0 {
        return digamma(x);
    } else if !(n > 0.0 && n.fract() == 0.0 && x > 0.0) {
        return f64::NAN;
    }
    // Any factor may leave the range alone.
    let s = n + 1.0;
    let magnitude = exp(lgamma(s) - s * log(x) + log(zeta_over_first_term(s, x)));
    if n % 2.0 == 0.0 { -magnitude } else { magnitude }
}

/// Hurwitz's: the sum of (q + k)⁻ˢ over k from 0, for s ≥ 1 and q > 0.
pub fn zeta(s: f64, q: f64) -> f64 {
    if !(s >= 1.0 && q > 0.0) {
        return f64::NAN;
    }
    // For a large q, the first term underflows long before the sum does.
    pow(q, 1.0 - s) * (zeta_over_first_term(s, q) / q)
}

/// Some terms, and Euler and Maclaurin's formula for the rest (§25.11).
fn zeta_over_first_term(s: f64, q: f64) -> f64 {
    let term = |k: f64| exp(-s * log1p(k / q));
    let (head, next, far) =
        ((1..FAR as u32).map(|k| term(k.into())).sum::<f64>(), term(FAR), q + FAR);
    if next == 0.0 {
        return 1.0 + head;
    }
    let (mut tail, mut factor) = (far / (s - 1.0) + 0.5, s / (2.0 * far));
    for (k, b) in (1..).map(|k| f64::from(2 * k)).zip(BERNOULLI) {
        tail += b * factor;
        factor *= (s + k - 1.0) / far * (s + k) / far / ((k + 1.0) * (k + 2.0));
    }
    1.0 + head + next * tail
}

/// The regularised incomplete gamma functions P and Q. A small one is never a difference from 1.
pub fn incomplete_gamma(a: f64, x: f64) -> [f64; 2] {
    if !(a > 0.0 && a.is_finite() && x >= 0.0) {
        return [f64::NAN; 2];
    } else if x == f64::INFINITY {
        return [1.0, 0.0];
    } else if a > LARGE_SHAPE {
        return incomplete_gamma_of_large_shape(a, x);
    } else if a < SMALL_SHAPE && x < a + 1.0 {
        return incomplete_gamma_of_small_shape(a, x);
    }
    let front = exp(a * log(x) - x - lgamma(a));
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
            front / continued_fraction(x + 1.0 - a, |k| [k * (a - k), x + 1.0 - a + 2.0 * k]);
        [1.0 - upper, upper]
    }
}

/// Both from the logarithm of P, by the alternating series of §8.7. Twenty terms do for x up to 1.1.
fn incomplete_gamma_of_small_shape(a: f64, x: f64) -> [f64; 2] {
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

/// The first term of Temme's expansion (§8.12).
fn incomplete_gamma_of_large_shape(a: f64, x: f64) -> [f64; 2] {
    let excess = (x - a) / a;
    let (eta, coefficient) = if excess.abs() < 1e-4 {
        let eta = excess * (1.0 - excess * (2.0 / 3.0 - excess / 2.0)).sqrt();
        (eta, eta / 12.0 - 1.0 / 3.0)
    } else {
        let eta = (2.0 * (excess - log1p(excess))).sqrt().copysign(excess);
        (eta, 1.0 / excess - 1.0 / eta)
    };
    let z = eta * (a / 2.0).sqrt();
    let correction = coefficient * exp(-z * z) / (2.0 * PI * a).sqrt();
    [erfc(-z) / 2.0 - correction, erfc(z) / 2.0 + correction]
}

/// The regularised incomplete beta function, by the fraction of §8.17.
pub fn incomplete_beta(a: f64, b: f64, x: f64) -> f64 {
    if !(a > 0.0 && b > 0.0 && (0.0..=1.0).contains(&x)) {
        return f64::NAN;
    }
    let front = exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log1p(-x));
    let tail = |a: f64, b: f64, x: f64| {
        let numerator = |k: f64| {
            let m = (k / 2.0).floor();
            let top = if k == 2.0 * m { m * (b - m) } else { -(a + m) * (a + b + m) };
            top * x / ((a + (k - 1.0)) * (a + k))
        };
        front / a / continued_fraction(1.0, |k| [numerator(k), 1.0])
    };
    let share =
        if x < (a + 1.0) / (a + b + 2.0) { tail(a, b, x) } else { 1.0 - tail(b, a, 1.0 - x) };
    share.clamp(0.0, 1.0)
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
