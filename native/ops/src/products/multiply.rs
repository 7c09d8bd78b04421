//! The matrix product as a primitive, which a device may take.

use nd4j_array::{Overlap, Result, View};
use nd4j_kernels::Isa;

use crate::Arranged;
use crate::offload::{self, Work};

/// `c = alpha · a · b + beta · c` for each matrix of `c`, to whose outer axes the others broadcast.
pub fn multiply(isa: Isa, alpha: f64, a: &View, b: &View, beta: f64, c: &View) -> Result<()> {
    let on_host = |a: &View, b: &View| nd4j_linalg::matmul(isa, alpha, a, b, beta, c);
    if !offload::is_active() {
        return on_host(a, b);
    }
    let work = Work::Product { alpha, beta };
    let apart =
        |view| Arranged::copied_if(c.overlap(view) != Overlap::None, isa, view, view.dtype());
    let (a, b) = (apart(a)?, apart(b)?);
    let (a, b) = (a.view(), b.view());
    // The host says what is wrong with operands that do not conform.
    let Some([left, right]) = spread(a, b, c) else {
        return offload::fall_back(work.name(), &[a, b], &[c], || on_host(a, b));
    };
    let inputs = [&left, &right, c];
    offload::run(work, &inputs[..if beta == 0.0 { 2 } else { 3 }], &[c], || on_host(a, b))
}

/// The factors with the outer axes of `c`, if all three have one type and the shapes of a product.
fn spread<'a>(a: &View<'a>, b: &View<'a>, c: &View) -> Option<[View<'a>; 2]> {
    let shape = c.shape();
    let (outer, &[rows, columns]) = shape.split_last_chunk()?;
    let terms = a.axes().last()?.len;
    let fitted = |factor: &View<'a>, matrix: [usize; 2]| {
        let fits = factor.dtype() == c.dtype() && factor.shape().ends_with(&matrix);
        factor.broadcast_to(&[outer, &matrix].concat()).filter(|_| fits)
    };
    Some([fitted(a, [rows, terms])?, fitted(b, [terms, columns])?])
}
