//! Convolution in which every output channel sees every input channel, and its two gradients.
//!
//! Weights have the axes `[depth, height, width, input channel, output channel]`. Each task gathers
//! a [`Patch`], and [`contract`] reads its windows where they lie.

use std::cmp::Reverse;
use std::ops::Range;

use nd4j_array::{Axis, DType, Dims, Result, View};
use nd4j_kernels::simd::lanes;
use nd4j_kernels::{Isa, threads};
use nd4j_ops::custom::collected;
use nd4j_ops::{Number, assign, fill};

use super::contract::{ROWS, contract, panel_width};
use super::patch::{Patch, Source, is_planar};
use super::settings::shape_of;
use super::staging::{Staging, working_type};
use super::tiling::{Tile, Tiling, bytes_in, crop};
use super::transfer;
use super::window::{Shape, Slide, Window, product};

/// The bytes of inputs and outputs in a tile.
const TILE_BYTES: usize = 128 << 10;
/// Fewer positions than this would not repay fetching the weights.
const LEAST_POSITIONS: usize = 64;
/// Weights that are larger, and meet few positions, are packed only when each panel is needed.
const CACHED_BYTES: usize = 1 << 20;
const FEW_POSITIONS: usize = 2048;
/// Large work is cut into about this many tasks, if that costs little.
const ENOUGH_TASKS: usize = 64;

/// `y = x * weights + bias`, where the bias is a vector.
pub fn forward(
    isa: Isa,
    window: &Window,
    [x, weights]: [&View; 2],
    bias: Option<&View>,
    y: &View,
) -> Result<()> {
    if weights.is_empty() || y.is_empty() {
        return start_from(isa, bias, y);
    }
    let (dtype, shape) = (working_type(y.dtype()), shape_of(y));
    let width = panel_width(isa, dtype).min(shape[4].next_multiple_of(lanes(isa, dtype)));
    if shape[4] > width
        && bytes_in(&[weights]) > CACHED_BYTES
        && y.len() / shape[4] <= FEW_POSITIONS
    {
        // Packing all these weights at once would cost as much as using them.
        return threads::try_for_each(shape[4].div_ceil(width), cost(weights, y, x), &|panel| {
            let channels = piece(panel, width, shape[4]);
            let [weights, y] =
                [weights, y].map(|all| all.narrow(4, channels.start, channels.len()));
            forward(isa, window, [x, &weights], bias.map(|all| crop(all, &[channels])).as_ref(), &y)
        });
    }
    let positions = tile_positions(window, shape_of(x)[4], width, dtype);
    let mut tiling = Tiling::new(shape, positions, width, [1; 3]);
    let by_position = suits_positions(window, tiling.tile, shape[4], lanes(isa, dtype));
    // A task that takes several panels gathers its patch only once.
    tiling.tile[4] = shape[4].min(width * (tiling.count() / ENOUGH_TASKS).max(1));

    let panels = Panels::pack(isa, weights, dtype, width)?;
    let source = source(isa, x, window, dtype, by_position);
    tiling.share(cost(weights, y, x), &|mut tile| {
        let channels = std::mem::replace(&mut tile[4], 0..shape_of(x)[4]);
        let patch = source.gather(&tile)?;
        for start in channels.clone().step_by(width) {
            tile[4] = start..channels.end.min(start + width);
            let bias = bias.map(|bias| crop(bias, &tile[4..]));
            let multiply = if by_position { along_positions } else { along_channels };
            multiply(isa, &patch, &panels.get(start / width), bias.as_ref(), &crop(y, &tile))?;
        }
        Ok(())
    })
}

/// Computes a tile with vectors that hold neighbouring output channels.
fn along_channels(isa: Isa, x: &Patch, panel: &View, bias: Option<&View>, y: &View) -> Result<()> {
    let sums = Staging::padded(isa, panel.dtype(), &y.shape(), lanes(isa, panel.dtype()))?;
    let (padded, result) = (sums.view(), sums.like(y));
    if let Some(bias) = bias {
        transfer::spread(isa, bias, &result);
    }
    let windows = x.staging.view_as(&[x.positions, x.terms].concat());
    contract(isa, &windows, &panel.narrow(4, 0, shape_of(&padded)[4]), &padded, bias.is_some())?;
    transfer::copy(isa, &result, y);
    Ok(())
}

/// Computes a tile with vectors that hold neighbouring positions of a planar patch. They run on
/// through the padding between rows, and what they compute there is dropped.
fn along_positions(isa: Isa, x: &Patch, panel: &View, bias: Option<&View>, y: &View) -> Result<()> {
    let last: isize = x.positions.iter().map(|axis| (axis.len - 1) as isize * axis.stride).sum();
    let len = (last as usize + 1).next_multiple_of(lanes(isa, panel.dtype()));
    let channels = Axis { len: shape_of(y)[4], stride: len as isize };
    let sums = Staging::new(panel.dtype(), &[channels.len, len])?;
    if let Some(bias) = bias {
        transfer::spread(isa, bias, &sums.view().transposed());
    }
    let weights = panel.narrow(4, 0, channels.len).permuted(&[4, 0, 1, 2, 3]);
    let planes = x.staging.view_as(&[&x.terms[..], &[Axis { len, stride: 1 }]].concat());
    contract(isa, &weights, &planes, &sums.view(), bias.is_some())?;
    transfer::copy(isa, &sums.view_as(&[&x.positions[..], &[channels]].concat()), y);
    Ok(())
}

/// Whether [`along_positions`] can compute such tiles, and would waste fewer lanes.
fn suits_positions(window: &Window, tile: Shape, channels: usize, lanes: usize) -> bool {
    /// Its vectors straddle cache lines.
    const PENALTY: f64 = 1.15;
    /// A single vector of channels leaves the kernel waiting for loads.
    const LEAST_VECTORS: f64 = 1.5;
    let (mut flat, mut pitch) = (1.0, 1.0);
    let [depth, height, width] = window.map(|slide| slide.span());
    for (len, span) in tile.into_iter().zip([1, depth, height, width]).rev() {
        flat += (len - 1) as f64 * pitch;
        pitch *= (len + span - 1) as f64;
    }
    let across = (flat + lanes as f64) * channels.next_multiple_of(ROWS / 2) as f64 * PENALTY;
    let vectors = LEAST_VECTORS.max(channels.div_ceil(lanes) as f64);
    let positions: usize = tile[..4].iter().product();
    window.iter().all(|slide| slide.stride == 1) && across < (positions * lanes) as f64 * vectors
}

/// Weights in dense panels of a few output channels each.
struct Panels {
    staging: Staging,
    /// Puts a panel's axes back in the order of the weights'.
    order: Dims,
}

impl Panels {
    fn pack(isa: Isa, weights: &View, dtype: DType, width: usize) -> Result<Self> {
        // Terms keep their order in memory, so that packing is one copy or one transposition.
        let mut kept = [0, 1, 2, 3, 4];
        kept[..4].sort_by_key(|&axis| Reverse(weights.axes()[axis].stride.unsigned_abs()));
        let order = (0..5).filter_map(|axis| kept.iter().position(|&k| k == axis)).collect();
        let [a, b, c, d, channels] = shape_of(&weights.permuted(&kept));
        let count = channels.div_ceil(width);
        let panels = Self { staging: Staging::new(dtype, &[count, a, b, c, d, width])?, order };
        threads::try_for_each(count, 2 * bytes_in(&[weights]), &|index| {
            let (panel, len) = (panels.get(index), width.min(channels - index * width));
            if len < width {
                transfer::fill(isa, Number::Integer(0), &panel);
            }
            transfer::copy(isa, &weights.narrow(4, index * width, len), &panel.narrow(4, 0, len));
            Ok(())
        })?;
        Ok(panels)
    }

    fn get(&self, index: usize) -> View<'_> {
        self.staging.view().index(0, index).permuted(&self.order)
    }
}

/// The adjoint of [`forward`] in `x`, plus a bias: a transposed convolution.
///
/// Inputs that lie a whole number of strides apart are reached by the same taps. Each such *phase*
/// is therefore an ordinary convolution of `dy`, with no products by zero.
pub fn input_gradient(
    isa: Isa,
    window: &Window,
    [dy, weights]: [&View; 2],
    bias: Option<&View>,
    dx: &View,
) -> Result<()> {
    if weights.is_empty() || dx.is_empty() {
        return start_from(isa, bias, dx);
    }
    let [depths, heights, widths] = window.map(|slide| phases(&slide));
    let (depths, heights, widths) = (depths?, heights?, widths?);
    if depths.len() * heights.len() * widths.len() < product(window, |s| s.stride.min(s.input)) {
        start_from(isa, bias, dx)?;
    }
    for depth in &depths {
        for height in &heights {
            for phases in widths.iter().map(|width| [depth, height, width]) {
                let (mut taps, mut inputs) = (weights.permuted(&[0, 1, 2, 4, 3]), dx.clone());
                for (k, &Phase { slide, first_input, last_tap, tap_step }) in
                    phases.into_iter().enumerate()
                {
                    taps = taps.stepped(k, last_tap, slide.kernel, -(tap_step as i64));
                    let step = window[k].stride as i64;
                    inputs = inputs.stepped(k + 1, first_input, slide.output, step);
                }
                forward(isa, &phases.map(|phase| phase.slide), [dy, &taps], bias, &inputs)?;
            }
        }
    }
    Ok(())
}

/// Along one axis, the inputs that are one stride apart, and the taps that reach them.
struct Phase {
    /// From the outputs to those inputs, with the taps taken backwards.
    slide: Slide,
    first_input: usize,
    last_tap: usize,
    tap_step: usize,
}

fn phases(slide: &Slide) -> Result<Vec<Phase>> {
    let Slide { input, output, kernel, stride, dilation, .. } = *slide;
    let tap_step =
        (1..kernel).find(|step| (step * dilation).is_multiple_of(stride)).unwrap_or(kernel);
    let phase = |first_tap: usize| {
        let first_input = slide.position(0, first_tap).rem_euclid(stride as isize) as usize;
        let taps = (kernel - first_tap).div_ceil(tap_step);
        let last_tap = first_tap + (taps - 1) * tap_step;
        let slide = Slide {
            input: output,
            output: input.saturating_sub(first_input).div_ceil(stride),
            kernel: taps,
            stride: 1,
            dilation: if taps > 1 { tap_step * dilation / stride } else { 1 },
            before: slide.position(0, last_tap).div_euclid(stride as isize),
        };
        Phase { slide, first_input, last_tap, tap_step }
    };
    collected((0..tap_step).map(phase).filter(|phase| phase.slide.output > 0))
}

/// The adjoint of [`forward`] in the weights.
///
/// A task sums one block of the weights over one *slab* of tiles. Slabs are then added in order.
pub fn weight_gradient(isa: Isa, window: &Window, [x, dy]: [&View; 2], dw: &View) -> Result<()> {
    /// The rows of a block, which stays in the cache from tile to tile.
    const BLOCK_ROWS: usize = 640;
    /// A slab must sum this many positions to repay its own copy of the weights.
    const SLAB_POSITIONS: usize = 512;
    if dw.is_empty() || dy.is_empty() {
        return fill(isa, Number::Integer(0), dw);
    }
    let (dtype, [depth, height, width, inputs, outputs]) = (working_type(dw.dtype()), shape_of(dw));
    let (lanes, panel) = (lanes(isa, dtype), panel_width(isa, dtype));
    let per_block = inputs.div_ceil(inputs.div_ceil(BLOCK_ROWS.div_ceil(depth * height * width)));
    let positions = tile_positions(window, per_block, panel.min(outputs), dtype);
    let tiling = Tiling::new(shape_of(dy), positions, outputs, [1; 3]);
    let (panels, tiles) = (outputs.div_ceil(panel), tiling.count());
    let blocks = inputs.div_ceil(per_block) * panels;
    let slabs = tiles.min(ENOUGH_TASKS / blocks).min(dy.len() / outputs / SLAB_POSITIONS).max(1);

    let partial = (slabs > 1).then(|| Staging::new(dtype, &[slabs, dw.len()])).transpose()?;
    let of_slab = |slab: usize| match &partial {
        Some(all) => all.view().index(0, slab).reshaped(&dw.shape()).expect("a row is dense"),
        None => dw.clone(),
    };
    let source = source(isa, x, window, dtype, false);
    threads::try_for_each(slabs * blocks, cost(dw, dy, x), &|task| {
        let (slab, block) = (task / blocks, task % blocks);
        let rows = piece(block / panels, per_block, inputs);
        let columns = piece(block % panels, panel, outputs);
        let padded = columns.len().next_multiple_of(lanes);
        let sums = Staging::new(dtype, &[depth, height, width, rows.len(), padded])?;
        let first = slab * tiles / slabs;
        for index in first..(slab + 1) * tiles / slabs {
            let with = |channels: &Range<usize>| -> Tile {
                let [n, d, h, w, _] = tiling.get(index);
                [n, d, h, w, channels.clone()]
            };
            let patch = source.gather(&with(&rows))?;
            let windows = patch.staging.view_as(&[patch.terms, patch.positions].concat());
            let gradient = Staging::copy_of(isa, &crop(dy, &with(&columns)), dtype, lanes)?;
            contract(isa, &windows, &gradient.view(), &sums.view(), index > first)?;
        }
        let target = crop(&of_slab(slab), &[0..depth, 0..height, 0..width, rows, columns]);
        transfer::copy(isa, &sums.like(&target), &target);
        Ok(())
    })?;
    if slabs > 1 {
        (1..slabs).for_each(|slab| transfer::add(isa, &of_slab(slab), &of_slab(0)));
        transfer::copy(isa, &of_slab(0), dw);
    }
    Ok(())
}

fn piece(index: usize, len: usize, whole: usize) -> Range<usize> {
    index * len..whole.min((index + 1) * len)
}

fn source<'s, 'a>(
    isa: Isa,
    volume: &'s View<'a>,
    window: &'s Window,
    dtype: DType,
    planar: bool,
) -> Source<'s, 'a> {
    let planar = planar || is_planar(volume);
    Source { isa, volume, window, dtype, padding: Number::Integer(0), planar }
}

fn tile_positions(window: &Window, inputs: usize, outputs: usize, dtype: DType) -> usize {
    let read = product(window, |slide| slide.stride.min(slide.kernel)).saturating_mul(inputs);
    LEAST_POSITIONS.max(TILE_BYTES / dtype.size() / read.saturating_add(outputs))
}

/// The bytes that memory would deliver in the time that a convolution takes.
fn cost(weights: &View, y: &View, x: &View) -> usize {
    const TERMS_PER_BYTE: usize = 2;
    let terms = (y.len() / shape_of(y)[4]).saturating_mul(weights.len());
    bytes_in(&[x, y]).saturating_add(terms / TERMS_PER_BYTE)
}

/// Sets a volume to a sum of no terms.
fn start_from(isa: Isa, bias: Option<&View>, volume: &View) -> Result<()> {
    match bias.and_then(|bias| bias.broadcast_to(&volume.shape())) {
        _ if volume.is_empty() => Ok(()),
        Some(bias) => assign(isa, &bias, volume),
        None => fill(isa, Number::Integer(0), volume),
    }
}
