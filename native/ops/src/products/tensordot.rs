//! `tensordot`: sums of products over pairs of axes.
//!
//! The integer arguments are a count and that many axes of x, and then the same for y.

use nd4j_array::{Dims, Error, MAX_RANK, Result, View};
use nd4j_kernels::Isa;

use super::{multiply, plan_gradients};
use crate::Arranged;
use crate::custom::{Call, CustomOp, Output, Plan, outputs};

pub(super) const OP: CustomOp = CustomOp {
    name: "tensormmul",
    shapes: |call| Ok(vec![Contraction::of(call)?.output]),
    run: |call, given| {
        let (Contraction { left, right, summed, output }, [z]) =
            (Contraction::of(call)?, outputs(given)?);
        output.check(z)?;
        if z.is_empty() { Ok(()) } else { contract(call.isa, &left, &right, summed, z) }
    },
};

pub(super) fn gradient<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (call, Contraction { left, right, summed, output }) = (*call, Contraction::of(call)?);
    plan_gradients(&call, output, move |gradient, targets| {
        let wanted = Contraction::of(&Call { inputs: targets, ..call })?;
        let (left_free, right_free) = (left.rank() - summed, right.rank() - summed);
        contract(call.isa, gradient, &rotated(&right, summed), right_free, &wanted.left)?;
        contract(call.isa, &rotated(&left, left_free), gradient, left_free, &wanted.right)
    })
}

/// `view` with its first `count` axes last.
fn rotated<'a>(view: &View<'a>, count: usize) -> View<'a> {
    view.permuted(&(count..view.rank()).chain(0..count).collect::<Dims>())
}

struct Contraction<'a> {
    /// x with its summed axes last.
    left: View<'a>,
    /// y with its summed axes first.
    right: View<'a>,
    summed: usize,
    output: Output,
}

impl<'a> Contraction<'a> {
    fn of(call: &Call<'a>) -> Result<Self> {
        let (x, y) = (call.input(0)?, call.input(1)?);
        let dtype = super::common_type(x, y)?;
        let (x_free, x_summed) = read_axes(call, 0, x)?;
        let (y_free, y_summed) = read_axes(call, x_summed.len() + 1, y)?;
        let lengths = |view: &View, axes: &[usize]| -> Dims {
            axes.iter().map(|&axis| view.axes()[axis].len).collect()
        };
        let shape = [lengths(x, &x_free), lengths(y, &y_free)].concat();
        if lengths(x, &x_summed) != lengths(y, &y_summed) || shape.len() > MAX_RANK {
            let (x, y) = (x.shape(), y.shape());
            return Err(Error::argument(format_args!(
                "axes {x_summed:?} of {x:?} cannot be summed against axes {y_summed:?} of {y:?}"
            )));
        }
        Ok(Self {
            summed: x_summed.len(),
            left: x.permuted(&[x_free, x_summed].concat()),
            right: y.permuted(&[y_summed, y_free].concat()),
            output: Output::new(&shape, dtype),
        })
    }
}

/// Sums the last `summed` axes of `left` against the first of `right`.
fn contract(isa: Isa, left: &View, right: &View, summed: usize, z: &View) -> Result<()> {
    let (left_shape, right_shape) = (left.shape(), right.shape());
    let (row_axes, term_axes) = left_shape.split_at(left.rank() - summed);
    let column_axes = &right_shape[summed..];
    let [rows, terms, columns] = [row_axes, term_axes, column_axes].map(|a| a.iter().product());
    let left = Arranged::reshaped(isa, left, &[rows, terms])?;
    let right = Arranged::reshaped(isa, right, &[terms, columns])?;
    let (left, right) = (left.view(), right.view());
    if let Some(z) = z.reshaped(&[rows, columns]) {
        return multiply(isa, 1.0, left, right, 0.0, &z);
    }

    // The output is a stack of matrices, each over the last free axis of either input.
    let (row_axes, column_axes) = (at_least_one(row_axes), at_least_one(column_axes));
    let (p, q) = (row_axes.len(), column_axes.len());
    let left = split(left, &[&row_axes[..p - 1], &vec![1; q - 1], &[row_axes[p - 1], terms]]);
    let right = split(right, &[&[terms], column_axes]).permuted(&moved(q + 1, 0));
    let z = split(z, &[row_axes, column_axes]).permuted(&moved(p + q, p - 1));
    multiply(isa, 1.0, &left, &right, 0.0, &z)
}

/// The axes of `view` that are not in the counted list at argument `at`, and those that are.
fn read_axes(call: &Call, at: usize, view: &View) -> Result<(Dims, Dims)> {
    let mut summed = Dims::new();
    let count = call.integer(at)?;
    for i in 0..count as usize {
        let axis = view.axis(call.integer(at + 1 + i)?)?;
        if summed.contains(&axis) {
            return Err(Error::argument(format_args!("axis {axis} is named twice")));
        }
        summed.push(axis);
    }
    Ok(((0..view.rank()).filter(|axis| !summed.contains(axis)).collect(), summed))
}

fn split<'a>(view: &View<'a>, shape: &[&[usize]]) -> View<'a> {
    view.reshaped(&shape.concat()).expect("axes can always be split")
}

fn at_least_one(lengths: &[usize]) -> &[usize] {
    if lengths.is_empty() { &[1] } else { lengths }
}

/// The order of `rank` axes in which `axis` has become the last but one.
fn moved(rank: usize, axis: usize) -> Dims {
    (0..rank - 1).filter(|&other| other != axis).chain([axis, rank - 1]).collect()
}
