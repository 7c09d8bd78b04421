//! Windows as arrays of their own: `im2col`, its adjoint, and TensorFlow's form of it.
//!
//! Inside, *columns* have the axes of the output's volume, and then those of the kernel.

use std::array::from_fn;
use std::convert::Infallible;
use std::ops::Range;

use nd4j_array::{Axis, DType, Error, Result, View};
use nd4j_kernels::Isa;
use nd4j_ops::custom::arguments::{expect_rank, length, size};
use nd4j_ops::custom::{Call, Output, Plan};
use nd4j_ops::offload::{self, Work};
use nd4j_ops::{Number, copied, fill};

use super::patch::{Source, is_planar};
use super::settings::{Format, Padding, Settings, from_the_start, gradient, per_axis, shape_of};
use super::staging::{Staging, restrided, working_type};
use super::tiling::{Tiling, bytes_in, crop};
use super::transfer;
use super::window::{Slide, Window, for_each_block, output_shape, product};

/// The bytes of columns in a task.
const TASK_BYTES: usize = 256 << 10;

pub fn im2col<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, x) = (call.isa, Format::NCHW.volume(call.input(0)?, "input")?);
    let window = im2col_window(call, &x)?;
    let padding = Number::Real(call.real(0).unwrap_or(0.0));
    Ok(Plan::single(Output::new(&im2col_shape(&x, &window), x.dtype()), move |columns| {
        unfold(isa, &x, &window, padding, &from_im2col(columns))
    }))
}

pub fn im2col_bp<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, image) = (call.isa, call.input(0)?);
    let x = Format::NCHW.volume(image, "input")?;
    let window = im2col_window(call, &x)?;
    let columns = from_im2col(&gradient(call.input(1)?, &im2col_shape(&x, &window))?);
    Ok(Plan::single(Output::like(image), move |dx| {
        fold(isa, &columns, &window, &Format::NCHW.volume(dx, "output")?)
    }))
}

/// The arguments are strides, padding, the image's size and dilations. The kernel and the number
/// of windows come from the input.
pub fn col2im<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, input) = (call.isa, call.input(0)?);
    expect_rank("input", input, 6)?;
    call.integer(7)?;
    let (columns, given) = (from_im2col(input), call.integers);
    let settings = Settings {
        kernel: from_fn(|k| columns.axes()[5 + k].len as i64),
        stride: per_axis(&given[..2], 1),
        padding: per_axis(&given[2..4], 0),
        dilation: per_axis(&given[6..8], 1),
        mode: Padding::Given,
    };
    let windows = shape_of(&columns);
    let side = |index: usize| size(given[index]).map_err(|error| error.about("image size"));
    let image = [windows[0], 1, side(4)?, side(5)?, windows[4]];
    let window = settings.between(image, windows)?;
    Ok(Plan::single(Output::new(&Format::NCHW.dims(image), input.dtype()), move |image| {
        fold(isa, &columns, &window, &Format::NCHW.volume(image, "output")?)
    }))
}

/// The arguments are kernel, strides, dilations and the mode.
pub fn extract_image_patches<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, image) = (call.isa, call.input(0)?);
    let (x, mode) = (Format::NHWC.volume(image, "input")?, Padding::same_if(call.integer(6)?));
    let [kernel, stride, dilation] = [0, 2, 4].map(|at| per_axis(&call.integers[at..at + 2], 1));
    let settings = Settings { kernel, stride, padding: [0; 3], dilation, mode };
    let (shape @ [batch, .., channels], dtype) = (shape_of(&x), x.dtype());
    let window @ [_, rows, across] = from_the_start(settings.over(shape)?);
    let depth = length(channels.checked_mul(rows.kernel * across.kernel))?;
    let output = Format::NHWC.output(output_shape(batch, &window, depth), dtype, image);
    Ok(Plan::single(output, move |patches| {
        let split = [batch, 1, rows.output, across.output, 1, rows.kernel, across.kernel, channels];
        let columns = patches.reshaped(&split).expect("any axis can be split");
        unfold(isa, &x, &window, Number::Integer(0), &columns.permuted(&[0, 1, 2, 3, 7, 4, 5, 6]))
    }))
}

/// The mode decides only how many windows there are. The first is where the padding puts it.
fn im2col_window(call: &Call, x: &View) -> Result<Window> {
    let (settings, shape) = (Settings::read(call, 2)?, shape_of(x));
    let windows = output_shape(shape[0], &settings.over(shape)?, shape[4]);
    Settings { mode: Padding::Given, ..settings }.between(shape, windows)
}

fn im2col_shape(x: &View, [_, rows, across]: &Window) -> [usize; 6] {
    let [batch, .., channels] = shape_of(x);
    [batch, channels, rows.kernel, across.kernel, rows.output, across.output]
}

fn from_im2col<'a>(array: &View<'a>) -> View<'a> {
    array.permuted(&[0, 4, 5, 1, 2, 3]).repeated(1, 1).repeated(5, 1)
}

/// Tiles of a volume, each of whose elements stands for `share` elements of the columns.
fn tiling(volume: &View, columns: &View, share: usize, least: [usize; 3]) -> Tiling {
    let room = TASK_BYTES / columns.dtype().size() / share.max(1);
    let by_channel = is_planar(&restrided(columns, 0, &columns.axes()[..5]));
    Tiling::of_elements(shape_of(volume), room, by_channel, least)
}

/// Copies each window to its column.
fn unfold(isa: Isa, x: &View, window: &Window, padding: Number, columns: &View) -> Result<()> {
    let work = Work::Unfold(*window, padding);
    offload::run(work, &[x], &[columns], || unfold_tiles(isa, x, window, padding, columns))
}

fn unfold_tiles(
    isa: Isa,
    x: &View,
    window: &Window,
    padding: Number,
    columns: &View,
) -> Result<()> {
    let step = |axis: &Axis| if axis.len > 1 { axis.stride.unsigned_abs() } else { usize::MAX };
    let planar = columns.axes().iter().any(|axis| step(axis) < step(&columns.axes()[4]));
    let source = Source { isa, volume: x, window, dtype: x.dtype(), padding, planar };
    let outputs = restrided(columns, 0, &columns.axes()[..5]);
    let tiling = tiling(&outputs, columns, product(window, |slide| slide.kernel), [1; 3]);
    tiling.share(bytes_in(&[x, columns]), &|tile| {
        let patch = source.gather(&tile)?;
        let axes = [&patch.positions, &patch.terms[3..], &patch.terms[..3]].concat();
        transfer::copy(isa, &patch.staging.view_as(&axes), &crop(columns, &tile));
        Ok(())
    })
}

/// Sums columns into the image.
fn fold(isa: Isa, columns: &View, window: &Window, image: &View) -> Result<()> {
    let work = Work::Fold(*window);
    offload::run(work, &[columns], &[image], || fold_tiles(isa, columns, window, image))
}

/// A task owns a tile of the image, and adds what falls on that.
fn fold_tiles(isa: Isa, columns: &View, window: &Window, image: &View) -> Result<()> {
    let dtype = match columns.dtype() {
        DType::Bool => return Err(Error::argument("BOOL values cannot be added")),
        dtype if dtype.is_floating() => working_type(dtype),
        _ => DType::I64,
    };
    if columns.is_empty() {
        return fill(isa, Number::Integer(0), image);
    }
    if dtype != columns.dtype() {
        return fold_tiles(isa, copied(isa, columns, dtype)?.view(), window, image);
    }
    let least = window.map(|slide| slide.span().saturating_mul(4));
    let tiling = tiling(image, columns, columns.len() / image.len(), least);
    tiling.share(bytes_in(&[image, columns]), &|tile| {
        let outputs: [_; 3] = from_fn(|k| window[k].outputs_over(&tile[k + 1]));
        let regions: [_; 3] = from_fn(|k| with_margins(&window[k], &tile[k + 1], &outputs[k]));
        let window = regions.each_ref().map(|region| region.0);
        let [depth, height, width] = window.map(|slide| slide.input);
        let planes = Staging::new(dtype, &[tile[4].len(), tile[0].len(), depth, height, width])?;
        let sums = planes.view().permuted(&[1, 2, 3, 4, 0]);
        transfer::fill(isa, Number::Integer(0), &sums);
        let whole = window.map(|slide| 0..slide.input);
        let Ok(()) = for_each_block::<Infallible>(&window, &outputs, &whole, |block| {
            let mut ranges: [_; 8] = from_fn(|k| tile[k.min(4)].clone());
            let mut axes: [_; 8] = from_fn(|k| sums.axes()[k.min(4)]);
            let mut offset = 0;
            for (k, (slide, stretch)) in window.iter().zip(block).enumerate() {
                if stretch.taps.is_empty() {
                    return Ok(());
                }
                let stride = axes[k + 1].stride;
                let along = |len, step: usize| Axis { len, stride: stride.wrapping_mul(step as _) };
                axes[k + 1] = along(stretch.outputs.len(), slide.stride);
                axes[k + 5] = along(stretch.taps.len(), slide.dilation);
                (ranges[k + 1], ranges[k + 5]) = (stretch.outputs.clone(), stretch.taps.clone());
                offset += slide.position(stretch.outputs.start, stretch.taps.start) * stride;
            }
            transfer::add(isa, &crop(columns, &ranges), &restrided(&sums, offset, &axes));
            Ok(())
        });
        let [(_, depths), (_, heights), (_, widths)] = regions;
        let owned = crop(&sums, &[0..tile[0].len(), depths, heights, widths]);
        transfer::copy(isa, &owned, &crop(image, &tile));
        Ok(())
    })
}

/// The same slide over some inputs and margins around them, and where those inputs then are.
/// Margins of a modest size catch the other taps of `outputs`, which can then be added whole.
fn with_margins(
    slide: &Slide,
    inputs: &Range<usize>,
    outputs: &Range<usize>,
) -> (Slide, Range<usize>) {
    let margin = |reach: isize| reach.clamp(0, inputs.len().max(slide.kernel) as isize) as usize;
    let last = slide.position(outputs.end.max(1) - 1, slide.kernel - 1);
    let start = margin(inputs.start as isize - slide.position(outputs.start, 0));
    let (end, before) =
        (start + inputs.len(), slide.before + inputs.start as isize - start as isize);
    (Slide { input: end + margin(last + 1 - inputs.end as isize), before, ..*slide }, start..end)
}
