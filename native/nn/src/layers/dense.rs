//! Biases, and products with a bias.

use nd4j_array::{Error, Result, View};
use nd4j_kernels::Isa;
use nd4j_ops::custom::arguments::{computed_type, floating_input};
use nd4j_ops::custom::{Call, CustomOp, Output, Plan};
use nd4j_ops::elementwise::{Pairing, apply};
use nd4j_ops::fused::Expr;
use nd4j_ops::{Arranged, assign, formula, planned, products};

use super::operands::{along, channel_axis, gradient};

pub(super) const NAMED: &[CustomOp] = &[
    planned!("biasadd", bias_add),
    planned!("biasadd_bp", bias_add_bp, run_leading),
    planned!("xw_plus_b", |call| affine(call, None)),
    planned!("relu_layer", |call| affine(call, Some(call.real(0).unwrap_or(0.0)))),
    planned!("xw_plus_b_bp", affine_bp),
];

/// The input, and the axis along which the bias goes.
fn biased<'a>(call: &Call<'a>) -> Result<(&'a View<'a>, usize, View<'a>)> {
    let x = call.input(0)?;
    let axis = channel_axis(x, call.flag(0).unwrap_or(false))?;
    Ok((x, axis, along(call.input(1)?, x, axis, "the bias")?))
}

fn bias_add<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, (x, _, bias)) = (call.isa, biased(call)?);
    Ok(Plan::direct(Output { dtype: bias.dtype(), ..Output::like(x) }, move |z| {
        apply(isa, formula!("add").into(), x, &bias, Pairing::Broadcast, z)
    }))
}

fn bias_add_bp<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, (x, axis, _)) = (call.isa, biased(call)?);
    let g = gradient(call, 2, &x.shape())?;
    Ok(Plan::new(vec![Output::like(x), Output::like(call.input(1)?)], move |targets| {
        assign(isa, &g, &targets[0])?;
        targets[1..].iter().try_for_each(|target| bias_gradient(isa, &g, axis, target))
    }))
}

fn bias_gradient(isa: Isa, g: &View, axis: usize, target: &View) -> Result<()> {
    Expr::of(g).sum_into(isa, &along(target, g, axis, "the bias")?)
}

/// The operands of `x · w + b`.
struct Affine<'a> {
    x: &'a View<'a>,
    weights: View<'a>,
    /// Whether the weights arrive transposed.
    turned: bool,
    bias: View<'a>,
    result: [usize; 2],
}

impl<'a> Affine<'a> {
    fn of(call: &Call<'a>) -> Result<Self> {
        let (x, given) = (floating_input(call, 0, "x")?, floating_input(call, 1, "the weights")?);
        let turned = call.integers.first() == Some(&1);
        let weights = if turned { given.transposed() } else { given.clone() };
        let result = match (&*x.shape(), &*weights.shape()) {
            (&[rows, terms], &[depth, columns]) if terms == depth => [rows, columns],
            (x, w) => {
                let message =
                    format!("x {x:?} and the weights {w:?} are not matrices that multiply");
                return Err(Error::argument(message));
            }
        };
        let bias = along(floating_input(call, 2, "the bias")?, &weights, 1, "the bias")?;
        Ok(Self { x, weights, turned, bias, result })
    }
}

/// With a cutoff, results below it are raised to it.
fn affine<'a>(call: &Call<'a>, cutoff: Option<f64>) -> Result<Plan<'a>> {
    let (isa, Affine { x, weights, bias, result, .. }) = (call.isa, Affine::of(call)?);
    Ok(Plan::single(Output::new(&result, x.dtype()), move |z| {
        let product = Arranged::output(z, computed_type([x, &weights]), &result)?;
        multiply(isa, x, &weights, product.view())?;
        let sum = Expr::of(product.view()) + &bias;
        cutoff.map_or(sum.clone(), |cutoff| sum.max(cutoff)).write(isa, z)
    }))
}

fn affine_bp<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, Affine { x, weights, turned, result, .. }) = (call.isa, Affine::of(call)?);
    let g = gradient(call, 3, &result)?;
    Ok(Plan::new(call.inputs[..3].iter().map(Output::like).collect(), move |targets| {
        let by_weight = if turned { targets[1].transposed() } else { targets[1].clone() };
        multiply(isa, &g, &weights.transposed(), &targets[0])?;
        multiply(isa, &x.transposed(), &g, &by_weight)?;
        bias_gradient(isa, &g, 1, &targets[2])
    }))
}

/// `c = a · b` for matrices of any floating types.
pub(super) fn multiply(isa: Isa, a: &View, b: &View, c: &View) -> Result<()> {
    let alike = a.dtype() == c.dtype() && b.dtype() == c.dtype();
    let dtype = if alike { c.dtype() } else { computed_type([a, b, c]) };
    let [a, b] = [a, b].map(|view| Arranged::converted(isa, view, dtype));
    let product = Arranged::output(c, dtype, &c.shape())?;
    products::multiply(isa, 1.0, a?.view(), b?.view(), 0.0, product.view())?;
    product.finish(isa, c)
}
