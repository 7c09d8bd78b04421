//! The host's side of `windows.cu`.

use std::array::from_fn;

use nd4j_array::{Axis, Result, with_type};
use nd4j_ops::Number;
use nd4j_ops::offload::{self, Pooling};

use super::Launcher;
use super::operand::{Elements, Placed};
use super::walk::{Divisor, Walk, memory_order, row_major};
use crate::modules::Module;
use crate::queue::Address;

const NOTE_BYTES: usize = 16;
const COLUMNS: i64 = 0;

#[repr(C)]
struct Slide {
    input: usize,
    output: usize,
    kernel: usize,
    before: isize,
    stride: Divisor,
    dilation: Divisor,
}

#[repr(C)]
struct Volume {
    elements: Elements,
    steps: [isize; 3],
}

#[repr(C)]
struct Windows {
    len: usize,
    walk: Walk<7>,
    slides: [Slide; 3],
    x: Volume,
    y: Volume,
    z: Elements,
    tap_steps: [isize; 3],
    rule: i64,
    power: usize,
    padding: u64,
    notes: Address,
}

type Window = [offload::Slide; 3];

/// The strides of three axes, from this one on.
fn steps(axes: &[Axis], first: usize) -> [isize; 3] {
    from_fn(|k| axes[first + k].stride)
}

impl Windows {
    /// One thread for each element of `z`. `advance` takes the number of an axis of that, other
    /// than the batch and the channels, and says how far a step along it moves its position.
    fn new(window: &Window, [x, y, z]: [&Placed; 3], advance: impl Fn(usize) -> usize) -> Self {
        let [batch, channels] = [0, 4].map(|k| z.axes()[k].len);
        let notes =
            row_major(&[batch, channels, window.iter().map(|slide| slide.output).product()]);
        let axes = memory_order(z.view()).into_iter().map(|k| {
            let mut steps = [z.axes()[k].stride, 0, 0, 0, 0, 0, 0];
            match k {
                0 | 4 => steps[1..4].copy_from_slice(
                    &[x.axes()[k], y.axes()[k], notes[k / 4]].map(|axis| axis.stride),
                ),
                _ => steps[4 + (k - 1) % 4] = advance(k) as isize,
            }
            (z.axes()[k].len, steps)
        });
        let slides =
            window.map(|offload::Slide { input, output, kernel, stride, dilation, before }| {
                Slide {
                    input,
                    output,
                    kernel,
                    before,
                    stride: Divisor::new(stride),
                    dilation: Divisor::new(dilation),
                }
            });
        let [x, y] = [x, y]
            .map(|volume| Volume { elements: volume.elements(), steps: steps(volume.axes(), 1) });
        let (len, walk, z) = (z.len(), Walk::new(axes), z.elements());
        Self {
            len,
            walk,
            slides,
            x,
            y,
            z,
            tap_steps: [0; 3],
            rule: COLUMNS,
            power: 0,
            padding: 0,
            notes: 0,
        }
    }

    fn pooling(window: &Window, pooling: Pooling, volumes: [&Placed; 3], notes: Address) -> Self {
        let (rule, power) = match pooling {
            Pooling::Max => (1, 0),
            Pooling::MeanOfTaps => (2, 0),
            Pooling::MeanOfKernel => (3, 0),
            Pooling::Norm(power) => (4, power),
        };
        Self { rule, power, notes, ..Self::new(window, volumes, |_| 1) }
    }
}

impl Launcher<'_> {
    pub(super) fn unfold(
        &mut self,
        window: &Window,
        padding: Number,
        x: &Placed,
        columns: &Placed,
    ) -> Result<()> {
        let mut bits = [0; 8];
        // SAFETY: no element is wider than the bits.
        with_type!(x.dtype(), T => unsafe { bits.as_mut_ptr().cast::<T>().write_unaligned(padding.cast()) });
        let advance = |k: usize| if k < 4 { window[k - 1].stride } else { window[k - 5].dilation };
        let params = Windows::new(window, [x, x, columns], advance);
        self.slide("unfold", &Windows { padding: u64::from_le_bytes(bits), ..params })
    }

    pub(super) fn fold(&mut self, window: &Window, columns: &Placed, image: &Placed) -> Result<()> {
        let params = Windows::new(window, [image, columns, image], |_| 1);
        self.slide("spread", &Windows { tap_steps: steps(columns.axes(), 5), ..params })
    }

    /// A second input is the gradient of the result. Each window is then pooled once more, to note
    /// what its taps must know.
    pub(super) fn pool(
        &mut self,
        window: &Window,
        pooling: Pooling,
        inputs: &[Placed],
        z: &Placed,
    ) -> Result<()> {
        let [x, gradient] = inputs else {
            return self.slide("pool", &Windows::pooling(window, pooling, [&inputs[0], z, z], 0));
        };
        let notes = self.temporary(gradient.len() * NOTE_BYTES)?;
        self.slide("pool", &Windows::pooling(window, pooling, [x, gradient, gradient], notes))?;
        self.slide("spread", &Windows::pooling(window, pooling, [x, gradient, z], notes))
    }

    fn slide(&mut self, name: &'static str, params: &Windows) -> Result<()> {
        self.launch_threads((Module::Windows, name), params.len, params)
    }
}
