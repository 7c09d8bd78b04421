//! Which inputs each output of a sliding kernel sees. A *tap* is one position of the kernel.
//!
//! The loops of `nd4j-nn` and a device's kernels both follow this one description.

use std::ops::Range;

/// One axis. Tap `t` of output `o` is input `o * stride + t * dilation - before`, if that exists.
///
/// Lengths and steps are below 2^31, so positions cannot overflow.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the formula explains the fields")]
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
    #[inline]
    pub fn pointwise(len: usize) -> Self {
        Self { input: len, output: len, kernel: 1, stride: 1, dilation: 1, before: 0 }
    }

    /// The inputs from the first tap to the last.
    #[inline]
    pub fn span(&self) -> usize {
        (self.kernel - 1) * self.dilation + 1
    }

    /// Where a tap falls, which may be outside the input.
    #[inline]
    pub fn position(&self, output: usize, tap: usize) -> isize {
        (output * self.stride + tap * self.dilation) as isize - self.before
    }

    /// The taps of an output that fall among some inputs.
    #[inline]
    pub fn taps_among(&self, output: usize, inputs: &Range<usize>) -> Range<usize> {
        steps_among(self.position(output, 0), self.dilation, self.kernel, inputs)
    }

    /// The taps of an output that are not padding.
    #[inline]
    pub fn taps(&self, output: usize) -> Range<usize> {
        self.taps_among(output, &(0..self.input))
    }

    /// The inputs from the first that some outputs span to the last.
    #[inline]
    pub fn inputs_under(&self, outputs: &Range<usize>) -> Range<usize> {
        if outputs.is_empty() {
            return 0..0;
        }
        let clip = |position: isize| position.clamp(0, self.input as isize) as usize;
        let last = self.position(outputs.end - 1, self.kernel - 1);
        clip(self.position(outputs.start, 0))..clip(last + 1)
    }

    /// The outputs that span any of some inputs.
    #[inline]
    pub fn outputs_over(&self, inputs: &Range<usize>) -> Range<usize> {
        let last_tap = self.position(0, self.kernel - 1);
        steps_among(
            last_tap,
            self.stride,
            self.output,
            &(inputs.start..inputs.end + self.span() - 1),
        )
    }
}

/// Those `i` below `count` for which `first + i * step` is within `bounds`.
#[inline]
pub fn steps_among(first: isize, step: usize, count: usize, bounds: &Range<usize>) -> Range<usize> {
    let reaching = |bound: usize| {
        let distance = (bound as isize - first).max(0) as usize;
        distance.div_ceil(step).min(count)
    };
    reaching(bounds.start)..reaching(bounds.end)
}
