//! Which inputs each output sees. A *tap* is one position of the kernel.

use std::ops::Range;

use nd4j_ops::offload;
use smallvec::SmallVec;

/// The lengths of a volume: batch, depth, height, width and channels.
pub type Shape = [usize; 5];

/// How a kernel slides along depth, height and width.
pub type Window = [Slide; 3];

/// One axis. Tap `t` of output `o` is input `o * stride + t * dilation - before`, if that exists.
///
/// Lengths and steps are below 2^31, so positions cannot overflow.
#[derive(Clone, Copy, Debug)]
pub struct Slide {
    pub input: usize,
    pub output: usize,
    pub kernel: usize,
    pub stride: usize,
    pub dilation: usize,
    pub before: isize,
}

impl Slide {
    /// Each output sees the input at its own position.
    pub fn pointwise(len: usize) -> Self {
        Self { input: len, output: len, kernel: 1, stride: 1, dilation: 1, before: 0 }
    }

    /// The inputs from the first tap to the last.
    pub fn span(&self) -> usize {
        (self.kernel - 1) * self.dilation + 1
    }

    /// Where a tap falls, which may be outside the input.
    pub fn position(&self, output: usize, tap: usize) -> isize {
        (output * self.stride + tap * self.dilation) as isize - self.before
    }

    /// The taps of an output that fall among some inputs.
    pub fn taps_among(&self, output: usize, inputs: &Range<usize>) -> Range<usize> {
        steps_among(self.position(output, 0), self.dilation, self.kernel, inputs)
    }

    /// The taps of an output that are not padding.
    pub fn taps(&self, output: usize) -> Range<usize> {
        self.taps_among(output, &(0..self.input))
    }

    /// The inputs from the first that some outputs span to the last.
    pub fn inputs_under(&self, outputs: &Range<usize>) -> Range<usize> {
        if outputs.is_empty() {
            return 0..0;
        }
        let clip = |position: isize| position.clamp(0, self.input as isize) as usize;
        let last = self.position(outputs.end - 1, self.kernel - 1);
        clip(self.position(outputs.start, 0))..clip(last + 1)
    }

    /// The outputs that span any of some inputs.
    pub fn outputs_over(&self, inputs: &Range<usize>) -> Range<usize> {
        let last_tap = self.position(0, self.kernel - 1);
        steps_among(
            last_tap,
            self.stride,
            self.output,
            &(inputs.start..inputs.end + self.span() - 1),
        )
    }

    /// Cuts some outputs into stretches. Those whose taps all fall among `inputs` make one, and
    /// each of the others is alone.
    fn stretches(
        &self,
        outputs: &Range<usize>,
        inputs: &Range<usize>,
    ) -> impl Iterator<Item = Stretch> + Clone {
        let last_tap = self.position(0, self.kernel - 1);
        let inner_end = steps_among(last_tap, self.stride, outputs.end, inputs).end;
        let mut next = outputs.start;
        std::iter::from_fn(move || {
            let start = Some(next).filter(|&start| start < outputs.end)?;
            let taps = self.taps_among(start, inputs);
            next = if taps.len() == self.kernel { inner_end } else { start + 1 };
            Some(Stretch { outputs: start..next, taps })
        })
    }
}

/// A window as a device is told of it.
pub fn described(window: &Window) -> [offload::Slide; 3] {
    window.map(|Slide { input, output, kernel, stride, dilation, before }| offload::Slide {
        input,
        output,
        kernel,
        stride,
        dilation,
        before,
    })
}

/// Neighbouring outputs that have the same taps among some inputs.
pub struct Stretch {
    pub outputs: Range<usize>,
    pub taps: Range<usize>,
}

/// Visits each block of outputs that is one [`Stretch`] along every axis, so that a loop over it
/// needs no test for edges.
pub fn for_each_block<E>(
    window: &Window,
    outputs: &[Range<usize>],
    inputs: &[Range<usize>],
    mut visit: impl FnMut([&Stretch; 3]) -> Result<(), E>,
) -> Result<(), E> {
    /// The stretches of a row are worked out once, unless there are more than this.
    const KEPT: usize = 64;
    let [depths, heights, mut later] =
        [0, 1, 2].map(|k| window[k].stretches(&outputs[k], &inputs[k]));
    let widths: SmallVec<[Stretch; 8]> = later.by_ref().take(KEPT).collect();
    for depth in depths {
        for height in heights.clone() {
            widths.iter().try_for_each(|width| visit([&depth, &height, width]))?;
            later.clone().try_for_each(|width| visit([&depth, &height, &width]))?;
        }
    }
    Ok(())
}

/// Those `i` below `count` for which `first + i * step` is within `bounds`.
pub fn steps_among(first: isize, step: usize, count: usize, bounds: &Range<usize>) -> Range<usize> {
    let reaching = |bound: usize| {
        let distance = (bound as isize - first).max(0) as usize;
        distance.div_ceil(step).min(count)
    };
    reaching(bounds.start)..reaching(bounds.end)
}

/// The shape of the volume that a window gives.
pub fn output_shape(batch: usize, window: &Window, channels: usize) -> Shape {
    [batch, window[0].output, window[1].output, window[2].output, channels]
}

/// The product of one length for each axis, which saturates.
pub fn product(window: &Window, len: impl Fn(&Slide) -> usize) -> usize {
    window.iter().map(len).fold(1, usize::saturating_mul)
}
