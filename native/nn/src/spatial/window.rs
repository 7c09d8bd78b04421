//! A [`Slide`] for each axis of a volume, and the blocks of outputs that have the same taps.

use std::ops::Range;

pub use nd4j_ops::slide::{Slide, steps_among};
use smallvec::SmallVec;

/// The lengths of a volume: batch, depth, height, width and channels.
pub type Shape = [usize; 5];

/// How a kernel slides along depth, height and width.
pub type Window = [Slide; 3];

/// Neighbouring outputs that have the same taps among some inputs.
pub struct Stretch {
    pub outputs: Range<usize>,
    pub taps: Range<usize>,
}

/// Cuts some outputs into stretches. Those whose taps all fall among `inputs` make one, and each of
/// the others is alone.
fn stretches(
    slide: &Slide,
    outputs: &Range<usize>,
    inputs: &Range<usize>,
) -> impl Iterator<Item = Stretch> + Clone {
    let last_tap = slide.position(0, slide.kernel - 1);
    let inner_end = steps_among(last_tap, slide.stride, outputs.end, inputs).end;
    let mut next = outputs.start;
    std::iter::from_fn(move || {
        let start = Some(next).filter(|&start| start < outputs.end)?;
        let taps = slide.taps_among(start, inputs);
        next = if taps.len() == slide.kernel { inner_end } else { start + 1 };
        Some(Stretch { outputs: start..next, taps })
    })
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
        [0, 1, 2].map(|k| stretches(&window[k], &outputs[k], &inputs[k]));
    let widths: SmallVec<[Stretch; 8]> = later.by_ref().take(KEPT).collect();
    for depth in depths {
        for height in heights.clone() {
            widths.iter().try_for_each(|width| visit([&depth, &height, width]))?;
            later.clone().try_for_each(|width| visit([&depth, &height, &width]))?;
        }
    }
    Ok(())
}

/// The shape of the volume that a window gives.
pub fn output_shape(batch: usize, window: &Window, channels: usize) -> Shape {
    [batch, window[0].output, window[1].output, window[2].output, channels]
}

/// The product of one length for each axis, which saturates.
pub fn product(window: &Window, len: impl Fn(&Slide) -> usize) -> usize {
    window.iter().map(len).fold(1, usize::saturating_mul)
}
