//! Matrix and cross products, factorisations, linear systems and bands, as named ops.

mod bands;
mod cross;
mod factors;
mod matmul;
mod multiply;
mod separate;
mod stack;
mod systems;
mod tensordot;

use nd4j_array::{DType, Dims, Error, Result, View};

pub use self::multiply::multiply;
use crate::custom::{Call, CustomOp, Output, Plan, planned};
use crate::gradients::incoming;
use crate::{Arranged, Number, fill};

pub(crate) const NAMED: &[CustomOp] = &[
    matmul::OP,
    separate::OP,
    tensordot::OP,
    planned!("matmul_bp", matmul::gradient),
    planned!("tensormmul_bp", tensordot::gradient),
    planned!("cross", cross::cross),
    planned!("cholesky", factors::cholesky),
    planned!("eig", factors::eigen),
    planned!("log_matrix_determinant", factors::log_determinant),
    planned!("logdet", factors::log_determinant_by_cholesky),
    planned!("lu", factors::lu),
    planned!("matrix_determinant", factors::determinant),
    planned!("matrix_inverse", factors::inverse),
    planned!("qr", factors::qr),
    planned!("sqrtm", factors::square_root),
    planned!("svd", factors::svd),
    planned!("lstsq", systems::least_squares),
    planned!("solve", systems::general),
    planned!("solve_ls", systems::least_squares),
    planned!("triangular_solve", systems::triangular),
    planned!("matrix_band_part", bands::band_part),
    planned!("matrix_diag", bands::from_diagonal),
    planned!("matrix_diag_part", bands::diagonal_part),
    planned!("matrix_set_diag", bands::with_diagonal),
    planned!("trace", bands::trace),
    planned!("triu_bp", bands::upper_triangle_gradient),
];

/// The numeric type that both factors must have.
fn common_type(x: &View, y: &View) -> Result<DType> {
    match (x.dtype(), y.dtype()) {
        (x, y) if x == y && x != DType::Bool => Ok(x),
        (x, y) => Err(Error::argument(format_args!("{x} and {y} must be one numeric type"))),
    }
}

fn with_last_axes_exchanged<'a>(view: &View<'a>) -> View<'a> {
    let mut order: Dims = (0..view.rank()).collect();
    order.swap(view.rank() - 2, view.rank() - 1);
    view.permuted(&order)
}

/// The gradients of both factors. `write` gets the gradient of the product, with its shape and type,
/// and is called only if neither factor is empty.
fn plan_gradients<'a>(
    call: &Call<'a>,
    product: Output,
    write: impl FnOnce(&View, &[View]) -> Result<()> + 'a,
) -> Result<Plan<'a>> {
    let (isa, gradient) = (call.isa, call.input(2)?);
    incoming(gradient, &product.shape)?;
    Ok(Plan::new(call.inputs[..2].iter().map(Output::like).collect(), move |targets| {
        if targets.iter().any(View::is_empty) {
            return targets.iter().try_for_each(|target| fill(isa, Number::Integer(0), target));
        }
        let gradient = Arranged::converted(isa, gradient, product.dtype)?;
        write(&incoming(gradient.view(), &product.shape)?, targets)
    }))
}
