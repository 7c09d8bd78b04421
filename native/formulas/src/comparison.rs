//! Formulas whose result is BOOL. "Greater" is "less" with the operands exchanged.

use crate::Formula;

#[rustfmt::skip]
pub(crate) static TABLE: &[Formula] = &[
    row!(test "equals", |x, y| x.eq(y), u8::from(x == y)),
    row!(test "not_equals", |x, y| x.ne(y), u8::from(x != y)),
    row!(test "less", |x, y| x.lt(y), u8::from(x < y)),
    row!(test "less_equal", |x, y| x.le(y), u8::from(x <= y)),
    row!(test "eps", |x, y| x.eq(y) | (x - y).abs().le(1e-12), u8::from(x == y)),
    row!(test "isnan", |x| x.is_nan()),
    row!(test "isinf", |x| x.abs().eq(f64::INFINITY)),
    row!(test "isfinite", |x| x.is_finite()),

    // The constant is the value that stands for false. Integers take these only where it is zero.
    row!(test "and", |x, y; no| x.ne(no) & y.ne(no), u8::from((x != 0) & (y != 0))),
    row!(test "or", |x, y; no| x.ne(no) | y.ne(no), u8::from((x != 0) | (y != 0))),
    row!(test "xor", |x, y; no| x.ne(no) ^ y.ne(no), u8::from((x != 0) ^ (y != 0))),
    row!(test "not", |x; no| x.eq(no), u8::from(x == 0)),
];
