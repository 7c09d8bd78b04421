//! The pooling ops, and morphological dilation.
//!
//! After the window and the mode, the arguments of pooling are a parameter and the data format.

use nd4j_array::{DType, Error, Result, View};
use nd4j_ops::custom::arguments::{expect_rank, expect_shape, floating};
use nd4j_ops::custom::{Call, Output, Plan, read_integers};
use nd4j_ops::offload::{self, Pooling, Work};

use super::argmax;
use super::channelwise::Filter;
use super::rules::{Divisor, Rule};
use super::settings::{
    Format, Padding, Settings, bounded, from_the_start, gradient_of, per_axis, shape_of,
};
use super::window::{Shape, Window, output_shape};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Max,
    /// The parameter is zero if padding is left out of the divisor.
    Mean,
    /// The parameter is the power.
    Norm,
}

pub fn forward<'a>(call: &Call<'a>, kind: Kind, axes: usize) -> Result<Plan<'a>> {
    let (image, pool) = (call.input(0)?, Pool::new(call, kind, axes)?);
    let dtype = if kind == Kind::Max { image.dtype() } else { floating("input", image)? };
    Ok(Plan::single(pool.format.output(pool.output, dtype, image), move |y| {
        let (Pool { filter, work, x, .. }, y) = (&pool, pool.format.volume(y, "output")?);
        offload::run(*work, &[x], &[&y], || match dtype {
            // A double would round these.
            DType::I64 | DType::U64 => argmax::pool(filter.isa, &filter.window, x, true, &y, None),
            _ => filter.forward(x, None, &y),
        })
    }))
}

/// The inputs are `x` and the output's gradient.
pub fn backward<'a>(call: &Call<'a>, kind: Kind, axes: usize) -> Result<Plan<'a>> {
    let (Pool { filter, work, format, x, output }, gradient) =
        (Pool::new(call, kind, axes)?, call.input(1)?);
    let dy = format.gradient(gradient, output)?;
    Ok(Plan::single(gradient_of(call.input(0)?, floating("gradient", gradient)?), move |dx| {
        let dx = format.volume(dx, "output")?;
        offload::run(work, &[&x, &dy], &[&dx], || filter.backward([&x, &dy], &dx, None))
    }))
}

/// The second output counts row-major positions within an image of the input.
pub fn max_pool_with_argmax<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (Pool { filter, format, x, output, .. }, image) =
        (Pool::new(call, Kind::Max, 2)?, call.input(0)?);
    let index_type = call.dtypes.first().copied().unwrap_or(DType::I64);
    let elements = x.len() / output[0].max(1);
    if !(index_type == DType::I64 || index_type == DType::I32 && i32::try_from(elements).is_ok()) {
        let message = format!("{index_type} cannot index an image of {elements} elements");
        return Err(Error::argument(message));
    }
    let outputs = [image.dtype(), index_type].map(|dtype| format.output(output, dtype, image));
    Ok(Plan::new(outputs.to_vec(), move |targets| {
        let (y, at) =
            (format.volume(&targets[0], "output")?, format.volume(&targets[1], "indices")?);
        argmax::pool(filter.isa, &filter.window, &x, format.channels_last, &y, Some(&at))
    }))
}

struct Pool<'a> {
    filter: Filter<'a>,
    /// The same, for a device.
    work: Work<'a>,
    format: Format,
    x: View<'a>,
    output: Shape,
}

impl<'a> Pool<'a> {
    fn new(call: &Call<'a>, kind: Kind, axes: usize) -> Result<Self> {
        let format = Format::read(call, axes, 4 * axes + 2);
        let x = format.volume(call.input(0)?, "input")?;
        let window = Settings::read(call, axes)?.over(shape_of(&x))?;
        let parameter = || call.integer(4 * axes + 1);
        let pooling = match kind {
            Kind::Max => Pooling::Max,
            Kind::Mean if parameter()? == 0 => Pooling::MeanOfTaps,
            Kind::Mean => Pooling::MeanOfKernel,
            Kind::Norm => Pooling::Norm(bounded(parameter()?, 1, "power of the norm")?),
        };
        let rule = match pooling {
            Pooling::Max => Rule::Max,
            Pooling::MeanOfTaps => Rule::Sum(Divisor::Taps),
            Pooling::MeanOfKernel => Rule::Sum(Divisor::Kernel),
            Pooling::Norm(power) => Rule::Norm(power),
        };
        let (work, output) = (Work::Pool(window, pooling), pooled(&x, &window));
        Ok(Self { filter: Filter::new(call.isa, rule, window), work, format, x, output })
    }
}

fn pooled(x: &View, window: &Window) -> Shape {
    let [batch, .., channels] = shape_of(x);
    output_shape(batch, window, channels)
}

/// The first argument is the mode. Rates and strides, four of each of which only the middle two
/// count, are further arguments or further inputs.
pub fn dilation2d<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, weights) = (call.isa, call.input(1)?);
    let x = Format::NHWC.volume(call.input(0)?, "input")?;
    expect_rank("weights", weights, 3)?;
    let kernel = weights.shape();
    expect_shape("weights", weights, &[kernel[0], kernel[1], shape_of(&x)[4]])?;
    let four = |index: usize, name: &str| -> Result<_> {
        if call.inputs.len() <= 2 {
            return Ok([1, call.integer(4 * index + 2)?, call.integer(4 * index + 3)?]);
        }
        expect_shape(name, call.input(index + 2)?, &[4])?;
        Ok(per_axis(&read_integers(isa, call.input(index + 2)?)?[1..3], 1))
    };
    let settings = Settings {
        kernel: [1, kernel[0] as i64, kernel[1] as i64],
        stride: four(1, "strides")?,
        padding: [0; 3],
        dilation: four(0, "rates")?,
        mode: Padding::same_if(call.integer(0)?),
    };
    let window = from_the_start(settings.over(shape_of(&x))?);
    let output =
        Output::new(&Format::NHWC.dims(pooled(&x, &window)), floating("weights", weights)?);
    Ok(Plan::single(output, move |y| {
        let weights = weights.repeated(0, 1);
        let filter = Filter { weights: Some(&weights), ..Filter::new(isa, Rule::Dilation, window) };
        filter.forward(&x, None, &Format::NHWC.volume(y, "output")?)
    }))
}
