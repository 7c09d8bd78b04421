//! The cross product.

use nd4j_array::{Error, Result, Scalar, View};
use nd4j_kernels::Isa;

use crate::assign;
use crate::custom::arguments::mismatch;
use crate::custom::{Call, Output, Plan, read_all, view_of};

/// Of the vectors along the last axis. Floating types compute in `f64`, and integers wrap.
pub fn cross<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, x, y) = (call.isa, call.input(0)?, call.input(1)?);
    if !x.same_shape(y) {
        return Err(mismatch(x, y));
    }
    if x.shape().last() != Some(&3) {
        return Err(Error::argument(format_args!("shape {:?} does not end in 3", x.shape())));
    }
    Ok(Plan::direct(Output::like(x), move |target| {
        if x.dtype().is_floating() || y.dtype().is_floating() {
            products(isa, x, y, target, |[a, b, c, d]: [f64; 4]| a * b - c * d)
        } else {
            products(isa, x, y, target, |[a, b, c, d]: [i64; 4]| {
                a.wrapping_mul(b).wrapping_sub(c.wrapping_mul(d))
            })
        }
    }))
}

fn products<T: Scalar>(
    isa: Isa,
    x: &View,
    y: &View,
    target: &View,
    minor: impl Fn([T; 4]) -> T,
) -> Result<()> {
    let (mut x, y) = (read_all::<T>(isa, x)?, read_all::<T>(isa, y)?);
    for (a, b) in x.as_chunks_mut::<3>().0.iter_mut().zip(y.as_chunks::<3>().0) {
        *a = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| minor([a[i], b[j], a[j], b[i]]));
    }
    assign(isa, &view_of(&mut x), target)
}
