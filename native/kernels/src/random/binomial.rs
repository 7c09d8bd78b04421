//! Binomial counts, in a time that does not grow with the number of trials.

use super::Stream;
use super::continuous::fraction;

/// Below this mean, summing the probabilities is quick, and rejection is not valid.
const SMALL_MEAN: f64 = 10.0;

/// The number of successes in `trials` of this probability. It may use all of `stream`.
///
/// A probability outside 0 to 1 counts as the nearer end, and NaN gives NaN.
pub fn binomial(stream: Stream, trials: u32, probability: f64) -> f64 {
    let n = f64::from(trials);
    let rarer = probability.min(1.0 - probability).max(0.0);
    let mut pairs = (0..).map(|index| {
        let [a, b, c, d] = stream.block(index);
        (fraction(a, b), fraction(c, d))
    });
    let count = if n * rarer < SMALL_MEAN {
        pairs.find_map(|(u, _)| by_inversion(n, rarer, u))
    } else {
        pairs.find_map(|(u, v)| by_rejection(n, rarer, u, v))
    };
    match count {
        Some(count) if probability <= 0.5 => count,
        Some(count) if probability > 0.5 => n - count,
        _ => f64::NAN,
    }
}

/// `None` if rounding has left the probabilities' sum short of `u`.
fn by_inversion(n: f64, p: f64, mut u: f64) -> Option<f64> {
    let odds = p / (1.0 - p);
    let mut mass = libm::exp(n * libm::log1p(-p));
    let mut count = 0.0;
    while mass > 0.0 {
        if u <= mass {
            return Some(count);
        }
        u -= mass;
        mass *= odds * (n - count) / (count + 1.0);
        count += 1.0;
    }
    None
}

/// One attempt of BTRS, from Hörmann, "The generation of binomial random variates" (1993).
fn by_rejection(n: f64, p: f64, u: f64, v: f64) -> Option<f64> {
    let deviation = (n * p * (1.0 - p)).sqrt();
    let b = 1.15 + 2.53 * deviation;
    let a = -0.0873 + 0.0248 * b + 0.01 * p;
    let u = u - 0.5;
    let margin = 0.5 - u.abs();
    let count = ((2.0 * a / margin + b) * u + n * p + 0.5).floor();
    if !(0.0..=n).contains(&count) {
        return None;
    }
    if margin >= 0.07 && v <= 0.92 - 4.2 / b {
        return Some(count);
    }
    let log_weight =
        |k: f64| k * libm::log(p / (1.0 - p)) - libm::lgamma(k + 1.0) - libm::lgamma(n - k + 1.0);
    let mode = ((n + 1.0) * p).floor();
    let height = v * (2.83 + 5.1 / b) * deviation / (a / (margin * margin) + b);
    (libm::log(height) <= log_weight(count) - log_weight(mode)).then_some(count)
}
