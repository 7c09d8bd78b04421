//! Arithmetic, rounding and limits.

use nd4j_kernels::Float;
use nd4j_kernels::math::Lanes;
use nd4j_kernels::simd::Cpu;

use crate::Formula;
use crate::integer::Integer;

#[rustfmt::skip]
pub(crate) static TABLE: &[Formula] = &[
    row!(cheap "second", |_x, y| y, y),
    row!(cheap "add", |x, y| x + y, x.wrapping_add(y)),
    row!(cheap "subtract", |x, y| x - y, x.wrapping_sub(y)),
    row!(cheap "multiply", |x, y| x * y, x.wrapping_mul(y)),
    row!(cheap "divide", |x, y| x / y, x.truncated(y).0).dividing(),
    row!(costly "truncatediv", |x, y| (x / y).trunc(), x.truncated(y).0).dividing(),
    row!(costly "floordiv", |x, y| (x / y).floor(), x.floored(y).0).dividing(),
    row!(costly "fmod", |x, y| x.fmod(y), x.truncated(y).1).dividing(),
    row!(costly "floormod", |x, y| floor_mod(x, y), x.floored(y).1).dividing(),
    row!(costly "remainder", |x, y| x.remainder(y), x.nearest_remainder(y)).dividing(),
    row!(costly "pow", |x, y| x.pow(y), x.power(y)),
    row!(cheap "axpy", |x, y; alpha| x.mul_add(alpha, y)),
    row!(cheap "squaredsubtract", |x, y| (x - y) * (x - y), x.wrapping_sub(y).wrapping_pow(2)),

    row!(cheap "maximum", |x, y| (x.ge(y) | x.is_nan()).select(x, y), x.max(y)),
    row!(cheap "minimum", |x, y| (x.le(y) | x.is_nan()).select(x, y), x.min(y)),
    row!(costly "amax_pairwise", |x, y| (x.abs().gt(y.abs()) | x.is_nan()).select(x, y),
        if x.abs_diff(0) > y.abs_diff(0) { x } else { y }),
    row!(costly "amin_pairwise", |x, y| (x.abs().lt(y.abs()) | x.is_nan()).select(x, y),
        if x.abs_diff(0) < y.abs_diff(0) { x } else { y }),
    row!(costly "clip", |x; least, most| x.at_least(least).at_most(most)),
    row!(costly "replace_nans", |x, y| x.is_nan().select(y, x), (x, y).0),

    row!(cheap "abs", |x| x.abs(), x.magnitude()),
    row!(cheap "neg", |x| -x, x.wrapping_neg()),
    row!(costly "sign", |x| x.gt(0.0).select(1.0, x.lt(0.0).select(-1.0, x.abs())), x.sign()),
    row!(cheap "square", |x| x * x, x.wrapping_pow(2)),
    row!(costly "cube", |x| x * x * x, x.wrapping_pow(3)),
    row!(costly "cubederivative", |x| 3.0 * x * x),
    row!(costly "Reciprocal", |x| 1.0 / x),
    row!(costly "oneminus", |x| 1.0 - x, x.wrapping_neg().wrapping_add(1)),
    row!(cheap "timesoneminus", |x| x * (1.0 - x), x.wrapping_sub(x.wrapping_pow(2))),
    row!(costly "floor", |x| x.floor(), x),
    row!(costly "ceil", |x| x.ceil(), x),
    row!(costly "round", |x| x.round(), x),
    row!(costly "rint", |x| x.rint(), x),

    row!(costly "RelativeError", |x, y| relative_error(x, y)),
    row!(costly "BinaryRelativeError", |x, y; most| relative_error(x, y).gt(most).select(1.0, 0.0)),
    row!(costly "BinaryMinimalRelativeError", |x, y; most, least_gap| {
        (relative_error(x, y).gt(most) & (x - y).abs().ge(least_gap)).select(1.0, 0.0)
    }),
];

#[inline(always)]
fn floor_mod<S: Cpu, F: Float>(x: Lanes<S, F>, y: Lanes<S, F>) -> Lanes<S, F> {
    let rest = x.fmod(y);
    (rest.ne(0.0) & (rest.lt(0.0) ^ y.lt(0.0))).select(rest + y, rest.copysign(y))
}

#[inline(always)]
fn relative_error<S: Cpu, F: Float>(x: Lanes<S, F>, y: Lanes<S, F>) -> Lanes<S, F> {
    x.eq(y).select(0.0, (x - y).abs() / (x.abs() + y.abs()))
}
