//! Slides a [`Rule`] over each channel of a volume, forward or backward.
//!
//! Channels that are contiguous are used where they lie. Others are transposed tile by tile, in the
//! cache. Padding is never stored: windows at the edges have fewer taps.

use std::array::from_fn;
use std::ops::Range;
use std::ptr::null_mut;

use nd4j_array::{DType, Loop, Result, View};
use nd4j_kernels::simd::lanes;
use nd4j_kernels::{Isa, threads};
use nd4j_ops::custom::zeroed;
use nd4j_ops::fused::Expr;
use nd4j_ops::{Number, fill};

use super::loops::for_each;
use super::patch::is_planar;
use super::rules::{Divisor, Rule, Site, Sweep, Tap};
use super::settings::shape_of;
use super::staging::{Staging, working_type};
use super::tiling::{Tile, Tiling, bytes_in, crop};
use super::transfer;
use super::window::{Stretch, Window, for_each_block, product};

/// The bytes of the input in a tile.
const TILE_BYTES: usize = 96 << 10;

/// A rule with its window.
#[derive(Clone, Copy)]
pub struct Filter<'f> {
    pub isa: Isa,
    pub rule: Rule,
    pub window: Window,
    /// With the axes `[depth, height, width, channel]`, for the rules that have weights.
    pub weights: Option<&'f View<'f>>,
}

impl Filter<'_> {
    /// A rule that has no weights.
    pub fn new(isa: Isa, rule: Rule, window: Window) -> Self {
        Self { isa, rule, window, weights: None }
    }

    /// Only [`Rule::Weighted`] may have a bias, which is a vector.
    pub fn forward(&self, x: &View, bias: Option<&View>, y: &View) -> Result<()> {
        if y.is_empty() {
            return Ok(());
        }
        let ([x, y], isa) = (self.oriented([x, y]), self.isa);
        let job = Job::new(self, &y)?;
        let biases = job.zeros(&[self.weights.map_or(0, |_| job.padded(&y))])?;
        if let Some(bias) = bias {
            transfer::copy(isa, bias, &biases.view().narrow(0, 0, bias.len()));
        }
        let least = self.window.map(|slide| slide.span() / slide.stride);
        let tiling = job.tiling(&y, &x, product(&self.window, |slide| slide.stride), least);
        tiling.share(self.cost(&x, &y), &|outputs| {
            let inputs = map_tile(&outputs, |k, range| self.window[k].inputs_under(range));
            let (source, target) = (job.read(crop(&x, &inputs))?, job.blank(crop(&y, &outputs))?);
            let parts = [(&source, &inputs), (&target, &outputs), (&source, &inputs)];
            job.sweep(false, parts, &biases.view())?;
            target.write_back(isa);
            Ok(())
        })
    }

    /// Only [`Rule::Weighted`] has a gradient of its weights, `dw`, and must be given one.
    ///
    /// A task owns a tile of `dx`, and visits every window that touches it.
    pub fn backward(&self, [x, dy]: [&View; 2], dx: &View, dw: Option<&View>) -> Result<()> {
        assert_eq!(dw.is_some(), self.weights.is_some());
        if dx.is_empty() || dy.is_empty() {
            let mut sums = dw.into_iter().chain([dx]);
            return sums.try_for_each(|sum| fill(self.isa, Number::Integer(0), sum));
        }
        let ([x, dy, dx], isa) = (self.oriented([x, dy, dx]), self.isa);
        let job = Job::new(self, &dx)?;
        let tiling = job.tiling(&dx, &x, 1, self.window.map(|slide| 2 * slide.span()));
        let [depth, height, width] = self.window.map(|slide| slide.kernel);
        let places = tiling.count() / tiling.along(4);
        let shape =
            dw.map_or([places, 0, 0, 0, 0], |_| [places, depth, height, width, job.padded(&x)]);
        let sums = job.zeros(&shape)?;

        threads::try_for_each(tiling.count(), self.cost(&x, &dy), &|index| {
            let owned = tiling.get(index);
            let outputs = map_tile(&owned, |k, range| self.window[k].outputs_over(range));
            let inputs = map_tile(&outputs, |k, range| self.window[k].inputs_under(range));
            let (gradient, target) =
                (job.read(crop(&dy, &outputs))?, job.blank(crop(&dx, &owned))?);
            let source = match self.rule {
                Rule::Sum(_) => Part { view: crop(&x, &inputs), copy: None },
                _ => job.read(crop(&x, &inputs))?,
            };
            transfer::fill(isa, Number::Integer(0), &target.vectors());
            let parts = [(&source, &inputs), (&gradient, &outputs), (&target, &owned)];
            job.sweep(true, parts, &sums.view().index(0, index / tiling.along(4)))?;
            target.write_back(isa);
            Ok(())
        })?;
        dw.map_or(Ok(()), |dw| {
            Expr::of(sums.view().narrow(4, 0, shape_of(&x)[4])).sum_into(isa, dw)
        })
    }

    /// Without weights, the batch can stand in for channels that would fill vectors badly.
    fn oriented<'a, const N: usize>(&self, volumes: [&View<'a>; N]) -> [View<'a>; N] {
        const LANES: usize = 16;
        let [batch, .., channels] = shape_of(volumes[0]);
        let filled = |len: usize| len as f64 / len.next_multiple_of(LANES) as f64;
        let exchanges = self.weights.is_none()
            && filled(batch) > filled(channels)
            && (channels < LANES / 4 || is_planar(volumes[0]));
        volumes.map(
            |volume| if exchanges { volume.permuted(&[4, 1, 2, 3, 0]) } else { volume.clone() },
        )
    }

    fn cost(&self, x: &View, y: &View) -> usize {
        let taps = product(&self.window, |slide| slide.kernel);
        bytes_in(&[x, x]).saturating_add(bytes_in(&[y]).saturating_mul(taps))
    }
}

/// The tile with other depths, heights and widths.
fn map_tile(tile: &Tile, map: impl Fn(usize, &Range<usize>) -> Range<usize>) -> Tile {
    from_fn(
        |axis| if (1..4).contains(&axis) { map(axis - 1, &tile[axis]) } else { tile[axis].clone() },
    )
}

/// A tile of an operand, with a copy if that is needed to give it whole vectors.
struct Part<'a> {
    view: View<'a>,
    copy: Option<Staging>,
}

impl Part<'_> {
    fn vectors(&self) -> View<'_> {
        self.copy.as_ref().map_or_else(|| self.view.clone(), Staging::view)
    }

    fn write_back(&self, isa: Isa) {
        if let Some(copy) = &self.copy {
            transfer::copy(isa, &copy.like(&self.view), &self.view);
        }
    }
}

/// What the tasks of one call share.
struct Job<'j> {
    filter: &'j Filter<'j>,
    dtype: DType,
    lanes: usize,
    weights: Option<Staging>,
}

impl<'j> Job<'j> {
    /// Panics unless the rule has the weights that a sweep will read: one for each tap and channel.
    fn new(filter: &'j Filter<'j>, result: &View) -> Result<Self> {
        let [depth, height, width] = filter.window.map(|slide| slide.kernel);
        let needed = [depth, height, width, shape_of(result)[4]];
        let is_weighted = matches!(filter.rule, Rule::Weighted | Rule::Dilation);
        assert_eq!(filter.weights.is_some(), is_weighted);
        assert!(filter.weights.is_none_or(|weights| *weights.shape() == needed));
        let dtype = working_type(result.dtype());
        let lanes = lanes(filter.isa, dtype);
        let weights = filter.weights.map(|given| Staging::copy_of(filter.isa, given, dtype, lanes));
        Ok(Self { filter, dtype, lanes, weights: weights.transpose()? })
    }

    fn padded(&self, volume: &View) -> usize {
        shape_of(volume)[4].next_multiple_of(self.lanes)
    }

    /// Tiles of a volume, each of whose positions stands for `inputs` positions of `x`.
    fn tiling(&self, volume: &View, x: &View, inputs: usize, least: [usize; 3]) -> Tiling {
        // Each plane is a stream of its own, and a processor follows only so many.
        let channels = if is_planar(x) { 16 } else { self.padded(x).min(256) };
        let positions = TILE_BYTES / self.dtype.size() / channels / inputs;
        Tiling::new(shape_of(volume), positions, channels, least)
    }

    fn zeros(&self, shape: &[usize]) -> Result<Staging> {
        let zeros = Staging::new(self.dtype, shape)?;
        transfer::fill(self.filter.isa, Number::Integer(0), &zeros.view());
        Ok(zeros)
    }

    fn has_vectors(&self, view: &View) -> bool {
        let channels = view.axes()[4];
        view.dtype() == self.dtype
            && channels.stride == 1
            && channels.len.is_multiple_of(self.lanes)
    }

    fn read<'a>(&self, view: View<'a>) -> Result<Part<'a>> {
        let copy = || Staging::copy_of(self.filter.isa, &view, self.dtype, self.lanes);
        Ok(Part { copy: (!self.has_vectors(&view)).then(copy).transpose()?, view })
    }

    fn blank<'a>(&self, view: View<'a>) -> Result<Part<'a>> {
        let [n, d, h, w, _] = shape_of(&view);
        let room = || Staging::new(self.dtype, &[n, d, h, w, self.padded(&view)]);
        Ok(Part { copy: (!self.has_vectors(&view)).then(room).transpose()?, view })
    }

    /// Applies the rule to a tile of outputs. The parts are `x`, which must hold all their taps,
    /// `y` and `dx`, each with its place in the whole. `extra` is as in [`Site`], for all channels.
    fn sweep(&self, backward: bool, parts: [(&Part, &Tile); 3], extra: &View) -> Result<()> {
        let Filter { isa, rule, window, .. } = self.filter;
        let ([x, y, dx], [inputs, outputs, owned]) =
            (parts.map(|part| part.0.vectors()), parts.map(|part| part.1));
        let weights = self.weights.as_ref().map(Staging::view);
        let origin = Site {
            x: x.address(),
            y: y.address(),
            dx: dx.address(),
            weights: weights.as_ref().map_or(null_mut(), View::address),
            extra: extra.address(),
        };
        let strides = |axis: usize| [&x, &y, &dx].map(|view| view.axes()[axis].stride);
        let along = |axis: usize, len: usize, step: usize| {
            let ([x, y, dx], step) = (strides(axis), step as isize);
            Loop { len, strides: [x.wrapping_mul(step), y, dx.wrapping_mul(step), 0] }
        };
        let vectors =
            Loop { len: outputs[4].len().div_ceil(self.lanes), strides: [self.lanes as isize; 4] };
        // Going backward, a linear rule need not look at taps that another task owns.
        let is_linear = matches!(rule, Rule::Sum(_) | Rule::Weighted);

        for_each_block(window, &outputs[1..4], &owned[1..4], |block: [&Stretch; 3]| {
            let first = block.map(|stretch| stretch.outputs.start);
            let real: [_; 3] = from_fn(|k| window[k].taps(first[k]));
            let used =
                if is_linear { block.map(|stretch| stretch.taps.clone()) } else { real.clone() };
            let mut taps = zeroed::<Tap>(used.iter().map(Range::len).product())?;
            let mut slots = taps.iter_mut();
            for (d, h) in used[0].clone().flat_map(|d| used[1].clone().map(move |h| (d, h))) {
                for (w, slot) in used[2].clone().zip(&mut slots) {
                    slot.is_owned = true;
                    for (k, tap) in [d, h, w].into_iter().enumerate() {
                        let (at, [x, _, dx]) = (window[k].position(first[k], tap), strides(k + 1));
                        slot.x += (at - inputs[k + 1].start as isize).wrapping_mul(x);
                        slot.dx += (at - owned[k + 1].start as isize).wrapping_mul(dx);
                        slot.weight +=
                            weights.as_ref().map_or(0, |w| tap as isize * w.axes()[k].stride);
                        slot.is_owned &= block[k].taps.contains(&tap);
                    }
                }
            }
            let divisor = match rule {
                Rule::Sum(Divisor::Taps) => {
                    real.iter().map(|taps| taps.len().max(1) as f64).product()
                }
                Rule::Sum(Divisor::Kernel) => {
                    window.iter().map(|slide| slide.kernel as f64).product()
                }
                _ => 1.0,
            };
            let [depth, height, width] =
                from_fn(|k| along(k + 1, block[k].outputs.len(), window[k].stride));
            let mut loops = [vectors, width, height, depth, along(0, outputs[0].len(), 1)];
            loops.sort_by_key(|each| each.len == 1);
            let (&loops, outer) = loops.split_first_chunk().expect("there are five");
            let skipped = |k: usize| (first[k] - outputs[k + 1].start) as isize * strides(k + 1)[1];
            let start = [0, (0..3).map(skipped).sum(), 0, outputs[4].start as isize];
            let sweep = Sweep {
                rule: *rule,
                backward,
                dtype: self.dtype,
                divisor,
                taps: &taps,
                origin,
                loops,
            };
            // SAFETY: every output of the block has these taps, which `x` holds, and `dx` those
            // that are owned. Every part that the rule uses has whole vectors. So do the weights,
            // whose shape `new` checked, and `extra`. A tile's channels begin at a whole vector.
            for_each(outer, start, &mut |offsets| unsafe { sweep.run(*isa, offsets) });
            Ok(())
        })
    }
}
