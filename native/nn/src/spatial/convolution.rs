//! The convolution ops. Each checks its call into a [`Layer`], and leaves the arithmetic to that.

use nd4j_array::{Error, Result, View};
use nd4j_ops::custom::arguments::{expect_shape, floating, sizes};
use nd4j_ops::custom::{Call, CustomOp, Plan, read_settings};

use super::layer::{Arguments, Kind, Layer};
use super::settings::{Format, Settings, gradient_of, shape_of};
use super::staging::{Staging, working_type};

/// The inputs are `x`, the weights, and perhaps a bias.
pub fn forward<'a>(call: &Call<'a>, kind: Kind, axes: usize) -> Result<Plan<'a>> {
    plan_forward(call, kind, &Arguments::read(call, kind, axes)?)
}

/// The arguments are only the formats of the data and of the weights.
pub fn pointwise<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    plan_forward(call, Kind::Dense, &Arguments::with(call, Settings::POINTWISE, 2, 0))
}

fn plan_forward<'a>(call: &Call<'a>, kind: Kind, arguments: &Arguments) -> Result<Plan<'a>> {
    let (image, weights, format) = (call.input(0)?, call.input(1)?, arguments.format);
    let (x, dtype) = (format.volume(image, "input")?, floating("weights", weights)?);
    let layer = Layer::new(kind, arguments, shape_of(&x), weights, "weights")?;
    let layer = layer.with_bias(call.inputs.get(2))?;
    // ND4J takes the order of a sequence from the weights.
    let like = if format.axes == 1 { weights } else { image };
    Ok(Plan::single(format.output(layer.output, dtype, like), move |y| {
        layer.forward(&x, &format.volume(y, "output")?)
    }))
}

/// The inputs are those of [`forward`] and then the output's gradient. Each of the former gets one.
pub fn backward<'a>(call: &Call<'a>, kind: Kind, axes: usize) -> Result<Plan<'a>> {
    let arguments = Arguments::read(call, kind, axes)?;
    let (format, last) = (arguments.format, call.inputs.len().clamp(3, 4) - 1);
    let (gradient, inputs) = (call.input(last)?, &call.inputs[..last]);
    let x = format.volume(&inputs[0], "input")?;
    let layer = Layer::new(kind, &arguments, shape_of(&x), &inputs[1], "weights")?;
    let layer = layer.with_bias(inputs.get(2))?;
    let dy = format.gradient(gradient, layer.output)?;
    plan_gradients(inputs, gradient, move |targets| {
        layer.backward(
            [&x, &dy],
            &format.volume(&targets[0], "output")?,
            &targets[1],
            targets.get(2),
        )
    })
}

/// An output for each of `inputs`.
fn plan_gradients<'a>(
    inputs: &[View],
    gradient: &View,
    write: impl FnOnce(&[View]) -> Result<()> + 'a,
) -> Result<Plan<'a>> {
    let dtype = floating("gradient", gradient)?;
    Ok(Plan::new(inputs.iter().map(|input| gradient_of(input, dtype)).collect(), write))
}

/// Deeplearning4j's layer for channels-last sequences exchanges the last two axes of its input, but
/// not those of the array for the gradient. ND4J fills that array in row-major order.
pub const CONV1D_BP: CustomOp = CustomOp {
    name: "conv1d_bp",
    shapes: |call| Ok(backward(call, Kind::Dense, 1)?.outputs),
    run: |call, given| {
        let (plan, mut given) = (backward(call, Kind::Dense, 1)?, given.to_vec());
        let x = call.input(0)?;
        if let Some(dx) = given.first_mut().filter(|dx| dx.same_shape(&x.permuted(&[0, 2, 1])))
            && let Some(reshaped) = dx.reshaped(&x.shape())
        {
            *dx = reshaped;
        }
        plan.run(call, &given)
    },
};

/// The inputs are the shape of `x`, the weights and the output's gradient.
pub fn input_gradient<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (arguments, gradient) = (Arguments::read(call, Kind::Dense, 2)?, call.input(2)?);
    expect_shape("input shape", call.input(0)?, &[4])?;
    let dims = sizes(&read_settings(call.isa, call.input(0)?)?)
        .map_err(|error| error.about("input shape"))?;
    let format @ Format { channels_last, .. } = arguments.format;
    let [height, width, channels] = if channels_last { [1, 2, 3] } else { [2, 3, 1] };
    let shape = [dims[0], 1, dims[height], dims[width], dims[channels]];
    let layer = Layer::new(Kind::Dense, &arguments, shape, call.input(1)?, "weights")?;
    let dy = format.gradient(gradient, layer.output)?;
    Ok(Plan::single(format.output(shape, floating("gradient", gradient)?, gradient), move |dx| {
        layer.input_gradient(&dy, &format.volume(dx, "output")?)
    }))
}

/// The inputs are `x`, depthwise weights, perhaps pointwise weights, and perhaps a bias.
pub fn separable<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (image, weights) = (call.input(0)?, call.input(1)?);
    let Separable { format, x, first, second } = Separable::new(call, image, &call.inputs[1..])?;
    let shape = second.as_ref().unwrap_or(&first).output;
    let output = format.output(shape, floating("depthwise weights", weights)?, image);
    Ok(Plan::single(output, move |y| {
        let y = format.volume(y, "output")?;
        let Some(second) = second else { return first.forward(&x, &y) };
        let between = Staging::new(working_type(y.dtype()), &first.output)?;
        first.forward(&x, &between.view())?;
        second.forward(&between.view(), &y)
    }))
}

/// As [`backward`], but the output's gradient is the second input.
pub fn separable_bp<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    call.input(2)?;
    let (gradient, inputs) = (&call.inputs[1], [&call.inputs[..1], &call.inputs[2..]].concat());
    let Separable { format, x, first, second } = Separable::new(call, &inputs[0], &inputs[1..])?;
    let dy = format.gradient(gradient, second.as_ref().unwrap_or(&first).output)?;
    plan_gradients(&inputs, gradient, move |targets| {
        let dx = format.volume(&targets[0], "output")?;
        let Some(second) = second else {
            return first.backward([&x, &dy], &dx, &targets[1], targets.get(2));
        };
        let room = || Staging::new(working_type(dy.dtype()), &first.output);
        let (between, slope) = (room()?, room()?);
        first.forward(&x, &between.view())?;
        second.backward([&between.view(), &dy], &slope.view(), &targets[2], targets.get(3))?;
        first.backward([&x, &slope.view()], &dx, &targets[1], None)
    })
}

/// A depthwise layer, and perhaps a pointwise one. The last has the bias.
struct Separable<'a> {
    format: Format,
    x: View<'a>,
    first: Layer<'a>,
    second: Option<Layer<'a>>,
}

impl<'a> Separable<'a> {
    fn new(call: &Call, image: &View<'a>, parameters: &[View<'a>]) -> Result<Self> {
        let arguments = Arguments::read(call, Kind::Depthwise, 2)?;
        let (format, x) = (arguments.format, arguments.format.volume(image, "input")?);
        let first = Layer::new(
            Kind::Depthwise,
            &arguments,
            shape_of(&x),
            &parameters[0],
            "depthwise weights",
        )?;
        let (weights, bias) = match &parameters[1..] {
            [] => (None, None),
            [weights] if weights.rank() == 4 => (Some(weights), None),
            [bias] => (None, Some(bias)),
            [weights, bias] => (Some(weights), Some(bias)),
            _ => return Err(Error::argument("there are more inputs than two weights and a bias")),
        };
        let Some(weights) = weights else {
            return Ok(Self { format, x, first: first.with_bias(bias)?, second: None });
        };
        let pointwise = Arguments { settings: Settings::POINTWISE, ..arguments };
        let second =
            Layer::new(Kind::Dense, &pointwise, first.output, weights, "pointwise weights")?;
        Ok(Self { format, x, first, second: Some(second.with_bias(bias)?) })
    }
}
