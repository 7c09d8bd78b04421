//! The relatives of the gamma function, in `f64`. Outside its domain each gives NaN.
//!
//! Section numbers are those of the NIST Digital Library of Mathematical Functions.

use std::f64::consts::PI;

use libm::{exp, lgamma, log, log1p, pow, tan};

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

/// What the logarithm of Γ(x) has beyond Stirling's formula (§5.11), for positive `x`.
pub fn stirling_remainder(x: f64) -> f64 {
    if x < FAR {
        return lgamma(x) - ((x - 0.5) * log(x) - x + 0.5 * log(2.0 * PI));
    }
    let terms = BERNOULLI.iter().enumerate().rev();
    terms.fold(0.0, |sum, (k, b)| sum / (x * x) + b / ((2 * k + 2) * (2 * k + 1)) as f64) / x
}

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
