//! Boxes that are cut from images, and resized to one size.

use std::ops::Range;

use nd4j_array::{Error, Result, View};
use nd4j_kernels::Isa;

use super::filter::{Filter, Grid, Kernel};
use super::resample::resampler;
use super::resize::{ROUND, check_pixels, new_size};
use crate::custom::arguments::check_indices;
use crate::custom::{Call, Output, Plan, read_all, read_integers, read_settings};
use crate::movement::tensors::for_each_group;
use crate::{Number, fill};

/// Evenly spaced samples along one side of a box.
struct Side {
    /// The positions of the first and the last.
    ends: [f64; 2],
    count: usize,
    /// The length of the image's axis.
    len: usize,
}

impl Side {
    /// The ends are 0 at the first pixel, and 1 at the last.
    fn new(ends: [f64; 2], count: usize, len: usize) -> Self {
        Self { ends: ends.map(|end| end * (len - 1) as f64), count, len }
    }

    fn position(&self, sample: usize) -> f64 {
        let [first, last] = self.ends;
        match self.count - 1 {
            0 => (first + last) / 2.0,
            // Rounding must not push a side that ends on the edge over it.
            steps if sample == steps => last,
            steps => first + (last - first) * sample as f64 / steps as f64,
        }
    }

    /// The samples that fall within the image.
    fn inside(&self) -> Range<usize> {
        let is_inside =
            |&sample: &usize| (0.0..=(self.len - 1) as f64).contains(&self.position(sample));
        let start = (0..self.count).find(is_inside).unwrap_or(self.count);
        start..start + (start..self.count).take_while(is_inside).count()
    }
}

/// `image` and `target` are batches of one.
fn crop(
    isa: Isa,
    filter: &Filter,
    corners: &[f64],
    outside: f64,
    image: &View,
    target: &View,
) -> Result<()> {
    let side = |k: usize| {
        Side::new([corners[k], corners[k + 2]], target.axes()[k + 1].len, image.axes()[k + 1].len)
    };
    let (down, across) = (side(0), side(1));
    let (rows, columns) = (down.inside(), across.inside());
    let window = target.narrow(1, rows.start, rows.len()).narrow(2, columns.start, columns.len());
    if window.len() < target.len() {
        fill(isa, Number::Real(outside), target)?;
    }
    if window.is_empty() {
        return Ok(());
    }
    let taps = |side: &Side, samples: &Range<usize>| {
        filter.sampling(side.len, 1.0, samples.len(), &|k| side.position(samples.start + k))
    };
    let taps = [taps(&down, &rows)?, taps(&across, &columns)?];
    resampler(isa, taps, image, target.dtype())?(image, &window, 0..rows.len())
}

/// The inputs are the images, the corners of each box, the image of each, and the new size. The
/// integer is 0 for bilinear and 1 for nearest, and the real is what lies outside an image.
pub fn crop_and_resize<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, images, boxes, numbers) = (call.isa, call.input(0)?, call.input(1)?, call.input(2)?);
    let [height, width] = new_size(&read_settings(isa, call.input(3)?)?)?;
    let (&[batch, _, _, channels], &[count, 4]) = (&images.shape()[..], &boxes.shape()[..]) else {
        let (images, boxes) = (images.shape(), boxes.shape());
        return Err(Error::argument(format_args!(
            "shapes {images:?} and {boxes:?} are not a batch of images and four numbers per box"
        )));
    };
    if numbers.len() != count {
        return Err(Error::argument(format_args!("{count} boxes have {} indices", numbers.len())));
    }
    let filter = match call.integers.first().copied().unwrap_or(0) {
        0 => Filter::new(Kernel::Triangle, Grid::Corners),
        1 => Filter::new(ROUND, Grid::Corners),
        method => return Err(Error::argument(format_args!("there is no method {method}"))),
    };
    let (shape, outside) =
        ([count, height, width, channels], call.reals.first().copied().unwrap_or(0.0));
    check_pixels(images, &shape)?;
    Ok(Plan::single(Output::new(&shape, images.dtype()), move |target| {
        let (corners, numbers) = (read_all::<f64>(isa, boxes)?, read_integers(isa, numbers)?);
        check_indices(&numbers, batch)?;
        for_each_group(count, target.len() / count, 4 * images.dtype().size(), &|mut group| {
            group.try_for_each(|k| {
                let image = images.narrow(0, numbers[k] as usize, 1);
                crop(isa, &filter, &corners[4 * k..], outside, &image, &target.narrow(0, k, 1))
            })
        })
    }))
}
