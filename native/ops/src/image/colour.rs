//! Colour spaces and adjustments. The channels are along the axis that the integer names, or the last.

use nd4j_array::{Error, Result, View};
use nd4j_kernels::Isa;

use crate::custom::arguments::{floating_input, input_or_real};
use crate::custom::{Call, Output, Plan};
use crate::fused::{Expr, write_all};
use crate::reduce::{AxisSet, Op};

pub type Pixel<'a> = [Expr<'a>; 3];

/// The axis of the three channels, and an output that has so many there.
pub fn channels(call: &Call, images: &View, count: usize) -> Result<(usize, Output)> {
    let (axis, mut shape) =
        (images.axis(call.integers.first().copied().unwrap_or(-1))?, images.shape());
    match shape[axis] {
        3 => shape[axis] = count,
        0 if images.rank() == 1 => {}
        _ => {
            return Err(Error::argument(format_args!(
                "axis {axis} of shape {shape:?} is not 3 channels"
            )));
        }
    }
    Ok((axis, Output::reshaped(images, &shape)))
}

/// Maps three channels to `N`, in one pass.
pub fn map_pixels<'a, const N: usize>(
    isa: Isa,
    (images, axis): (&View<'a>, usize),
    formula: impl FnOnce(Pixel<'a>) -> [Expr<'a>; N],
    target: &View,
) -> Result<()> {
    let results = formula([0, 1, 2].map(|k| images.index(axis, k).into()));
    let planes: [View; N] = std::array::from_fn(|k| target.index(axis, k));
    write_all(isa, &results.iter().zip(&planes).collect::<Vec<_>>())
}

fn convert<'a>(
    call: &Call<'a>,
    formula: impl FnOnce(Pixel<'a>) -> Pixel<'a> + 'a,
) -> Result<Plan<'a>> {
    let (isa, images) = (call.isa, floating_input(call, 0, "the images")?);
    let (axis, output) = channels(call, images, 3)?;
    Ok(Plan::single(output, move |target| map_pixels(isa, (images, axis), formula, target)))
}

/// The greatest channel, and how far the least is below it.
fn value_and_chroma<'a>([red, green, blue]: &Pixel<'a>) -> (Expr<'a>, Expr<'a>) {
    let value = red.max(green).max(blue);
    let chroma = &value - red.min(green).min(blue);
    (value, chroma)
}

/// In turns, from 0 to 1. That of a grey is 0.
fn hue<'a>([red, green, blue]: &Pixel<'a>, value: &Expr<'a>, chroma: &Expr<'a>) -> Expr<'a> {
    let (is_red, is_green) = (red.eq(value), green.eq(value));
    let lean = is_red.select(green - blue, is_green.select(blue - red, red - green));
    let primary = is_red.select(green.lt(blue).select(6.0, 0.0), is_green.select(2.0, 4.0));
    chroma.eq(0.0).select(0.0, (lean / chroma + primary) / 6.0)
}

fn saturation<'a>(value: &Expr<'a>, chroma: &Expr<'a>) -> Expr<'a> {
    value.eq(0.0).select(0.0, chroma / value)
}

/// Each channel is the value near its own hue, and falls by the chroma on the far side of the circle.
fn from_hue<'a>(hue: &Expr<'a>, value: &Expr<'a>, chroma: &Expr<'a>) -> Pixel<'a> {
    let sixths = (hue - hue.floor()) * 6.0;
    let from = |primary: f64| (&sixths - primary).abs();
    [2.0 - from(3.0), from(2.0) - 1.0, from(4.0) - 1.0]
        .map(|fall| value - chroma * fall.max(0.0).min(1.0))
}

pub fn rgb_to_hsv<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    convert(call, move |pixel| {
        let (value, chroma) = value_and_chroma(&pixel);
        [hue(&pixel, &value, &chroma), saturation(&value, &chroma), value]
    })
}

pub fn hsv_to_rgb<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    convert(call, move |[hue, saturation, value]| from_hue(&hue, &value, &(&value * saturation)))
}

/// Adds turns to the hue.
pub fn adjust_hue<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let turns = input_or_real(call, 1, 0, "the amount")?;
    convert(call, move |pixel| {
        let (value, chroma) = value_and_chroma(&pixel);
        from_hue(&(hue(&pixel, &value, &chroma) + turns.fract()), &value, &chroma)
    })
}

/// Multiplies the saturation, up to 1. That scales each channel's distance from the value.
pub fn adjust_saturation<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let factor = input_or_real(call, 1, 0, "the amount")?;
    convert(call, move |pixel| {
        let (value, chroma) = value_and_chroma(&pixel);
        let old = saturation(&value, &chroma);
        let ratio = old.eq(0.0).select(0.0, (&old * factor).max(0.0).min(1.0) / &old);
        pixel.map(|channel| &value - (&value - channel) * &ratio)
    })
}

/// Scales each channel's distance from its mean over the image. The channels are last.
pub fn adjust_contrast<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, images, factor) = (
        call.isa,
        floating_input(call, 0, "the images")?,
        input_or_real(call, 1, 0, "the amount")?,
    );
    if images.rank() < 3 && !images.is_empty() {
        return Err(Error::argument(format_args!("shape {:?} is not of images", images.shape())));
    }
    Ok(Plan::single(Output::like(images), move |target| {
        let x = Expr::of(images);
        let mean = x.reduced(isa, Op::Mean, AxisSet(0b11 << (images.rank() - 3)))?;
        ((x - &mean) * factor + &mean).write(isa, target)
    }))
}
