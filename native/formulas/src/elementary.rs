//! Roots, exponentials, logarithms, and circular, hyperbolic and error functions.

use crate::Formula;

#[rustfmt::skip]
pub(crate) static TABLE: &[Formula] = &[
    row!(costly "sqrt", |x| x.sqrt()),
    row!(costly "rsqrt", |x| 1.0 / x.sqrt()),
    row!(costly "exp", |x| x.exp()),
    row!(costly "expm1", |x| x.expm1()),
    row!(costly "log", |x| x.log()),
    row!(costly "log1p", |x| x.log1p()),
    row!(costly "log_x", |x, base| x.log() / base.log()),
    row!(costly "_powderivative", |x, y| y.eq(0.0).select(0.0, y * x.pow(y - 1.0))),
    row!(costly "sin", |x| x.sin()),
    row!(costly "cos", |x| x.cos()),
    row!(costly "tan", |x| x.tan()),
    row!(costly "tanderivative", |x| { let cos = x.cos(); 1.0 / (cos * cos) }),
    row!(costly "asin", |x| x.asin()),
    row!(costly "acos", |x| x.acos()),
    row!(costly "atan", |x| x.atan2(x.like(1.0))),
    row!(costly "atan2", |y, x| y.atan2(x)),
    row!(costly "sinh", |x| x.sinh()),
    row!(costly "cosh", |x| x.cosh()),
    row!(costly "tanh", |x| x.tanh()),
    row!(costly "asinh", |x| x.asinh()),
    row!(costly "acosh", |x| x.acosh()),
    row!(costly "atanh", |x| x.atanh()),
    row!(costly "erf", |x| x.erf()),
    row!(costly "erfc", |x| x.erfc()),
];
