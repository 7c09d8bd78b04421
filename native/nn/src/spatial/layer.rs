//! A checked convolution of any kind, rank and format.

use std::array::from_fn;

use nd4j_array::{Dims, Error, Result, View};
use nd4j_kernels::Isa;
use nd4j_ops::custom::Call;
use nd4j_ops::custom::arguments::{expect_rank, length};
use nd4j_ops::fused::Expr;
use nd4j_ops::{Number, fill};

use super::settings::{Format, Padding, Settings, shape_of};
use super::window::{Shape, Window, output_shape};
use super::{dense, depthwise};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Dense,
    /// The adjoint of a dense convolution that has the same weights.
    Transposed,
    Depthwise,
}

/// The integer arguments of a convolution.
#[derive(Clone, Copy)]
pub struct Arguments {
    pub isa: Isa,
    pub settings: Settings,
    pub format: Format,
    pub weight_format: i64,
}

impl Arguments {
    pub fn read(call: &Call, kind: Kind, axes: usize) -> Result<Self> {
        let mut settings = Settings::read(call, axes)?;
        if kind != Kind::Transposed {
            settings.mode = Padding::numbered(call.integers[4 * axes])?;
        }
        Ok(Self::with(call, settings, axes, 4 * axes + 1))
    }

    /// Reads only the formats of the data and the weights, which are optional and begin at `index`.
    pub fn with(call: &Call, settings: Settings, axes: usize, index: usize) -> Self {
        let weight_format = call.integers.get(index + 1).copied().unwrap_or(0);
        Self { isa: call.isa, settings, format: Format::read(call, axes, index), weight_format }
    }

    /// With the axes `[depth, height, width, input channel, output channel]`.
    fn weights<'a>(&self, array: &View<'a>) -> Result<View<'a>> {
        let axes = self.format.axes;
        let order: Dims = match self.weight_format {
            0 => (0..axes + 2).collect(),
            1 => (2..axes + 2).chain([1, 0]).collect(),
            2 => (1..axes + 2).chain([0]).collect(),
            other => {
                return Err(Error::argument(format_args!(
                    "the weights format is {other}, but must be 0 (YXIO), 1 (OIYX) or 2 (OYXI)"
                )));
            }
        };
        Ok((axes..3).fold(array.permuted(&order), |view, _| view.repeated(0, 1)))
    }
}

pub struct Layer<'a> {
    kind: Kind,
    arguments: Arguments,
    /// For a transposed layer, that of its adjoint.
    window: Window,
    weights: View<'a>,
    bias: Option<View<'a>>,
    pub output: Shape,
}

impl<'a> Layer<'a> {
    /// A kernel that the arguments do not give, by a length below one, is that of the weights.
    pub fn new(
        kind: Kind,
        arguments: &Arguments,
        input: Shape,
        array: &View<'a>,
        name: &str,
    ) -> Result<Self> {
        expect_rank(name, array, arguments.format.axes + 2)?;
        let weights = arguments.weights(array)?;
        let own @ [.., from, to] = shape_of(&weights);
        let refusal = |what: String| {
            Err(Error::argument(format_args!("{name}: shape {:?} is for {what}", array.shape())))
        };
        let (stated, kernel) = (arguments.settings.kernel, from_fn(|k| own[k] as i64));
        if (0..3).any(|k| stated[k] > 0 && stated[k] != kernel[k]) {
            let [kernel, stated] = [&kernel, &stated].map(|all| &all[3 - arguments.format.axes..]);
            return refusal(format!("a kernel of {kernel:?}, but the arguments say {stated:?}"));
        }
        let (needed, channels) = match kind {
            Kind::Dense => (from, to),
            Kind::Transposed => (to, from),
            Kind::Depthwise => (from, length(from.checked_mul(to))?),
        };
        if needed != input[4] {
            return refusal(format!("{needed} input channels, but the input has {}", input[4]));
        }
        let settings = Settings { kernel, ..arguments.settings };
        let (window, output) = if kind == Kind::Transposed {
            let window @ [d, h, w] = settings.giving(input)?;
            (window, [input[0], d.input, h.input, w.input, channels])
        } else {
            let window = settings.over(input)?;
            (window, output_shape(input[0], &window, channels))
        };
        Ok(Self { kind, arguments: *arguments, window, weights, bias: None, output })
    }

    pub fn with_bias(self, bias: Option<&View<'a>>) -> Result<Self> {
        let channels = self.output[4];
        let vector = |bias: &View<'a>| {
            as_vector(bias).filter(|vector| vector.len() == channels).ok_or_else(|| {
                Error::argument(format_args!(
                    "bias: the shape is {:?}, but must be that of a vector of {channels} channels",
                    bias.shape()
                ))
            })
        };
        Ok(Self { bias: bias.map(vector).transpose()?, ..self })
    }

    pub fn forward(&self, x: &View, y: &View) -> Result<()> {
        let convolve = match self.kind {
            _ if y.is_empty() => return Ok(()),
            Kind::Dense => dense::forward,
            Kind::Transposed => dense::input_gradient,
            Kind::Depthwise => depthwise::forward,
        };
        convolve(self.arguments.isa, &self.window, [x, &self.weights], self.bias.as_ref(), y)
    }

    /// For a dense layer.
    pub fn input_gradient(&self, dy: &View, dx: &View) -> Result<()> {
        dense::input_gradient(self.arguments.isa, &self.window, [dy, &self.weights], None, dx)
    }

    /// `dw` and `db` are shaped as the weights and the bias were given. The rest are volumes.
    pub fn backward(
        &self,
        [x, dy]: [&View; 2],
        dx: &View,
        dw: &View,
        db: Option<&View>,
    ) -> Result<()> {
        let (Self { window, weights, .. }, isa) = (self, self.arguments.isa);
        let dw = self.arguments.weights(dw)?;
        match self.kind {
            Kind::Dense => {
                self.input_gradient(dy, dx)?;
                dense::weight_gradient(isa, window, [x, dy], &dw)?;
            }
            Kind::Transposed => {
                dense::forward(isa, window, [dy, weights], None, dx)?;
                dense::weight_gradient(isa, window, [dy, x], &dw)?;
            }
            Kind::Depthwise => depthwise::backward(isa, window, [x, weights, dy], [dx, &dw])?,
        }
        match db.and_then(as_vector) {
            Some(db) if dy.is_empty() => fill(isa, Number::Integer(0), &db),
            Some(db) => Expr::of(dy).sum_into(isa, &db),
            None => Ok(()),
        }
    }
}

/// A scalar, a vector, a row or a column.
fn as_vector<'a>(array: &View<'a>) -> Option<View<'a>> {
    let is_vector = array.rank() < 2 || array.rank() == 2 && array.shape().contains(&1);
    array.reshaped(&[array.len()]).filter(|_| is_vector)
}
