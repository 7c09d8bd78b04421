//! Runs a reduction: tile by tile, with each tile's panels in chunks that are merged in order.
//!
//! Threads take either tiles or chunks, whichever are more. Both are fixed by the plan, so that
//! choice never changes a result.

use std::ops::Range;
use std::sync::OnceLock;

use nd4j_array::{DType, Line, Plain, Run, TASK_LEN, View};

use super::grid::{OUTPUTS, Panel};
use super::kernel::Kernel;
use super::plan::{Plan, Tile};
use super::stage::Stage;
use super::{AxisSet, Fold, Test, Totals};
use crate::convert::convert_line;
use crate::{Isa, threads};

/// The elements that a thread takes at a time, at least.
const CHUNK_LEN: usize = 4 * TASK_LEN;
/// The terms in a chunk, at least, beside which merging it costs little.
const CHUNK_TERMS: usize = 128;
/// Bounds the memory that a tile's chunks take.
const MAX_CHUNKS: usize = 256;
/// A tile may need one pass to find its scales, and one more to find its anchors.
const MAX_REVISIONS: usize = 2;

/// How the terms of an output become a number.
#[derive(Clone, Copy)]
pub struct Reduction<'a> {
    /// What is gathered.
    pub fold: Fold,
    /// What turns elements into the terms of [`Fold::Count`], [`Fold::First`] or [`Fold::Last`].
    pub test: Option<&'a Test<'a>>,
    /// What makes results of it, if it is not the result already.
    pub finish: Option<fn(&mut Totals)>,
}

impl Reduction<'_> {
    /// Reduces `axes` of `x` and `y`, which have one shape; a fold of one operand is given it twice.
    ///
    /// `z` gets the results in row-major order, each rounded once, and must have that length. They
    /// are unspecified if it shares slots with an operand.
    pub fn run(&self, isa: Isa, [x, y]: [&View; 2], axes: AxisSet, z: Line) {
        let kernel = self.fold.kernel(x.dtype(), z.dtype());
        let plan = Plan::new([x, y], axes, z, kernel.terms);
        Job::new(self, isa, kernel, &plan, !std::ptr::eq(x, y)).run();
    }

    /// [`Self::run`] for all of two lines, which are equally long, into the first element of `z`.
    pub fn run_lines(&self, isa: Isa, [x, y]: [Line; 2], z: Line) {
        let kernel = self.fold.kernel(x.dtype(), z.dtype());
        let identity = |line: Line| (line.address(), line.stride(), line.dtype());
        let paired = identity(x) != identity(y);
        Job::new(self, isa, kernel, &Plan::of_lines([x, y, z]), paired).run();
    }

    /// Sets all of `z`, which is not empty, to the result for no terms.
    /// The methods above panic if there are none.
    pub fn of_nothing(&self, isa: Isa, terms: DType, z: Line) {
        let kernel = self.fold.kernel(terms, z.dtype());
        Totals::with_room(Totals::room(kernel.start.len(), 1), |room| {
            let mut totals = Totals::new(room, 1, 0, kernel.gives);
            totals.reset(kernel.start);
            self.write(isa, &mut totals, z.slice(0, 1));
        });
        // SAFETY: every slot is the first of `z`, which was just written.
        let repeated = unsafe { Line::from_raw(z.address(), z.dtype(), z.len() - 1, 0) };
        convert_line(isa, repeated, z.slice(1, z.len() - 1));
    }

    #[inline(always)]
    fn write(&self, isa: Isa, totals: &mut Totals, z: Line) {
        if let Some(finish) = self.finish {
            finish(totals);
        }
        let results = totals.results();
        match (results.dtype(), z.dtype()) {
            // The usual types, for which a short line should not pay for a choice among all.
            (DType::F64, DType::F32) => round(results.run(), z.run(), |x| x as f32),
            (DType::F64, DType::F64) => round(results.run(), z.run(), |x| x),
            (DType::F64, DType::I64) => round(results.run(), z.run(), |x| x as i64),
            _ => convert_line(isa, results, z),
        }
    }
}

#[inline(always)]
fn round<T: Plain>(results: Run<f64>, z: Run<T>, cast: impl Fn(f64) -> T) {
    assert_eq!(results.len(), z.len());
    (0..z.len()).for_each(|i| z.set(i, cast(results.get(i))));
}

struct Job<'j> {
    reduction: &'j Reduction<'j>,
    isa: Isa,
    kernel: &'static Kernel,
    plan: &'j Plan<'j>,
    /// The type that the kernel is given.
    reads: DType,
    /// Whether `y` is an operand of its own.
    paired: bool,
}

impl<'j> Job<'j> {
    #[inline(always)]
    fn new(
        reduction: &'j Reduction,
        isa: Isa,
        kernel: &'static Kernel,
        plan: &'j Plan,
        paired: bool,
    ) -> Self {
        let [x, y, _] = plan.dtypes();
        let fits_f32 = |dtype: DType| dtype == DType::F32 || dtype.size() <= 2;
        let float = if fits_f32(x) && fits_f32(y) { DType::F32 } else { DType::F64 };
        Self { reduction, isa, kernel, plan, reads: kernel.reads.unwrap_or(float), paired }
    }

    #[inline(always)]
    fn run(&self) {
        if self.plan.tiles() == 1 && self.plan.panels() == 1 {
            Totals::with_room(self.room(), |room| {
                let tile = self.plan.tile(0);
                let panel = tile.panel(0);
                self.reduce(&tile, room, |totals| self.fold(&panel, totals));
            });
        } else {
            self.run_tasks();
        }
    }

    #[inline(never)]
    fn run_tasks(&self) {
        let plan = self.plan;
        let tile_len = plan.tile_width() * plan.terms();
        let chunks = (tile_len / CHUNK_LEN).min(plan.terms() / CHUNK_TERMS).clamp(1, MAX_CHUNKS);
        let chunk_panels = plan.panels().div_ceil(chunks);
        let task_tiles = CHUNK_LEN.div_ceil(tile_len);
        let tasks = plan.tiles().div_ceil(task_tiles);

        let [x, y, _] = plan.dtypes();
        let width = x.size() + if self.paired { y.size() } else { 0 };
        // Work of no bytes stays on its thread.
        let [tile_bytes, chunk_bytes] =
            if tasks >= chunks { [plan.len(), 0] } else { [0, tile_len] }
                .map(|len| len.saturating_mul(width));
        threads::for_each(tasks, tile_bytes, &|task| {
            Totals::with_room(self.room(), |room| {
                for index in task * task_tiles..plan.tiles().min((task + 1) * task_tiles) {
                    let tile = plan.tile(index);
                    self.reduce(&tile, room, |totals| {
                        self.fold_chunks(&tile, chunk_panels, chunk_bytes, totals);
                    });
                }
            });
        });
    }

    #[inline(always)]
    fn room(&self) -> usize {
        Totals::room(self.kernel.start.len(), self.plan.tile_width())
    }

    /// Gathers a tile's totals with `fold`, again if they need other settings, and writes them.
    #[inline(always)]
    fn reduce(&self, tile: &Tile, room: &mut [f64], fold: impl Fn(&mut Totals)) {
        let Kernel { start, partials, anchored, revise, gives, .. } = *self.kernel;
        let mut totals = Totals::new(room, tile.width(), self.plan.terms(), gives);
        totals.reset(start);
        if anchored {
            let anchors = Run::of(totals.row(start.len() - 1, 0, tile.width()));
            convert_line(self.isa, tile.panel(0).x.line(OUTPUTS, 0), anchors.into());
        }
        for pass in 0..=MAX_REVISIONS {
            fold(&mut totals);
            if pass == MAX_REVISIONS
                || !revise.is_some_and(|revise| revise(&mut totals, self.reads))
            {
                break;
            }
            totals.reset(&start[..partials]);
        }
        self.reduction.write(self.isa, &mut totals, tile.target());
    }

    fn fold_chunks(&self, tile: &Tile, chunk_panels: usize, bytes: usize, totals: &mut Totals) {
        let panels = self.plan.panels();
        if chunk_panels == panels {
            return self.fold_panels(tile, 0..panels, totals);
        }
        let chunks: Vec<_> = (0..panels.div_ceil(chunk_panels)).map(|_| OnceLock::new()).collect();
        threads::for_each(chunks.len(), bytes, &|chunk| {
            let mut values = totals.to_vec(self.kernel.start.len());
            let own = chunk * chunk_panels..panels.min((chunk + 1) * chunk_panels);
            self.fold_panels(tile, own, &mut totals.like(&mut values));
            chunks[chunk].get_or_init(|| values);
        });
        for mut values in chunks.into_iter().filter_map(OnceLock::into_inner) {
            let mut later = totals.like(&mut values);
            (self.kernel.merge)(self.isa, totals, &mut later);
        }
    }

    fn fold_panels(&self, tile: &Tile, panels: Range<usize>, totals: &mut Totals) {
        panels.for_each(|index| self.fold(&tile.panel(index), totals));
    }

    #[inline(always)]
    fn fold(&self, panel: &Panel, totals: &mut Totals) {
        if self.reduction.test.is_none() && self.can_read(panel, 0) && self.can_read(panel, 1) {
            (self.kernel.fold)(self.isa, panel, totals);
        } else {
            self.fold_staged(panel, totals);
        }
    }

    #[inline(always)]
    fn can_read(&self, panel: &Panel, operand: usize) -> bool {
        let grid = if operand == 0 { &panel.x } else { &panel.y };
        grid.is_packed(self.reads, panel.inner) || self.kernel.reads == Some(grid.dtype())
    }

    #[inline(never)]
    fn fold_staged(&self, panel: &Panel, totals: &mut Totals) {
        let (mut x_stage, mut y_stage) = (Stage::new(), Stage::new());
        for part in Stage::parts(panel) {
            let x = match self.reduction.test {
                Some(test) => x_stage.flags(&part, test),
                None if self.can_read(&part, 0) => part.x,
                None => x_stage.copy(self.isa, &part, part.x, self.reads),
            };
            let y = match self.reduction.test {
                None if self.paired && self.can_read(&part, 1) => part.y,
                None if self.paired => y_stage.copy(self.isa, &part, part.y, self.reads),
                _ => x,
            };
            (self.kernel.fold)(self.isa, &Panel { x, y, ..part }, totals);
        }
    }
}
