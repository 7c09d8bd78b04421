//! Convolution in which each output channel sees one input channel.
//!
//! Weights have the axes `[depth, height, width, channel, multiplier]`, and output channel
//! `c * multiplier + m` comes from channel `c`. A multiplier above one repeats each channel.

use nd4j_array::{DType, Result, Scratch, View};
use nd4j_kernels::Isa;
use nd4j_ops::fused::Expr;
use nd4j_ops::{Number, assign, copied, fill};

use super::channelwise::Filter;
use super::rules::Rule;
use super::settings::shape_of;
use super::staging::{Staging, working_type};
use super::window::Window;

pub fn forward(
    isa: Isa,
    window: &Window,
    [x, weights]: [&View; 2],
    bias: Option<&View>,
    y: &View,
) -> Result<()> {
    let multiplier = shape_of(weights)[4];
    if multiplier == 1 {
        return filter(isa, window, &weights.index(4, 0)).forward(x, bias, y);
    }
    let dtype = working_type(y.dtype());
    let (planes, weights) =
        (Planes::repeating(isa, x, multiplier, dtype)?, copied(isa, weights, dtype)?);
    filter(isa, window, &merged(weights.view())).forward(&merged(&planes.view()), bias, y)
}

pub fn backward(
    isa: Isa,
    window: &Window,
    [x, weights, dy]: [&View; 3],
    [dx, dw]: [&View; 2],
) -> Result<()> {
    let multiplier = shape_of(weights)[4];
    if dy.is_empty() || x.is_empty() {
        return [dx, dw].into_iter().try_for_each(|sum| fill(isa, Number::Integer(0), sum));
    }
    if multiplier == 1 {
        let (weights, dw) = (weights.index(4, 0), dw.index(4, 0));
        return filter(isa, window, &weights).backward([x, dy], dx, Some(&dw));
    }
    let dtype = working_type(dx.dtype());
    let (planes, weights) =
        (Planes::repeating(isa, x, multiplier, dtype)?, copied(isa, weights, dtype)?);
    let (shares, sums) = (Planes::new(x, multiplier, dtype)?, Scratch::new(dtype, &dw.shape())?);
    let [x, weights, each_dx, each_dw] =
        [&planes.view(), weights.view(), &shares.view(), sums.view()].map(merged);
    filter(isa, window, &weights).backward([&x, dy], &each_dx, Some(&each_dw))?;
    Expr::of(shares.view()).sum_into(isa, &dx.repeated(5, 1))?;
    assign(isa, sums.view(), dw)
}

fn filter<'f>(isa: Isa, window: &Window, weights: &'f View<'f>) -> Filter<'f> {
    Filter { weights: Some(weights), ..Filter::new(isa, Rule::Weighted, *window) }
}

/// A volume with a last axis for the multiplier, kept as planes so that repeating and summing
/// along that short axis move whole vectors.
struct Planes(Staging);

impl Planes {
    fn new(like: &View, multiplier: usize, dtype: DType) -> Result<Self> {
        let [batch, depth, height, width, channels] = shape_of(like);
        Staging::new(dtype, &[batch, channels, multiplier, depth, height, width]).map(Self)
    }

    fn repeating(isa: Isa, x: &View, multiplier: usize, dtype: DType) -> Result<Self> {
        let planes = Self::new(x, multiplier, dtype)?;
        assign(isa, &x.repeated(5, multiplier), &planes.view())?;
        Ok(planes)
    }

    fn view(&self) -> View<'_> {
        self.0.view().permuted(&[0, 3, 4, 5, 1, 2])
    }
}

/// With the last two axes as one.
fn merged<'a>(array: &View<'a>) -> View<'a> {
    let mut shape = array.shape();
    let last = shape.pop().expect("it has a multiplier");
    *shape.last_mut().expect("it has channels") *= last;
    array.reshaped(&shape).expect("they are neighbours in scratch memory")
}
