//! Runs a reduction: tile by tile, with each tile's panels in chunks that are merged in order.
//!
//! Threads take either tiles or chunks, whichever are more. Both are fixed by the plan, so that
//! choice never changes a result.

use std::ops::Range;
use std::sync::OnceLock;

use nd4j_array::{DType, Line, Run, TASK_LEN, View};

use super::grid::{OUTPUTS, Panel};
use super::kernel::Kernel;
use super::plan::{Plan, Tile};
use super::stage::Stage;
use super::{AxisSet, Fold, Test, Totals};
use crate::convert::{Cast, convert_line};
use crate::{Isa, threads};

/// The elements that a thread takes at a time, at least.
const CHUNK_LEN: usize = 4 * TASK_LEN;
/// The terms in a chunk, at least, beside which merging it costs little.
const CHUNK_TERMS: usize = 128;
/// More merges in sequence than this would show in the error of a DOUBLE sum.
const CHUNK_MERGES: usize = 128;
/// Bounds the memory that a tile's chunks take.
const MAX_CHUNKS: usize = 256;
/// A tile may need one pass to find its scales, and one more to find its anchors.
const MAX_REVISIONS: usize = 2;
const SHORT_LINE: usize = 8;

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
    #[inline(always)]
    pub fn run(&self, isa: Isa, [x, y]: [&View; 2], axes: AxisSet, z: Line) {
        let job = Job::new(self, isa, [x.dtype(), y.dtype(), z.dtype()], !std::ptr::eq(x, y));
        match Panel::of_small([x, y], axes) {
            Some(panel) => job.run_panel(&panel, &z),
            None => job.run_views([x, y], axes, &z),
        }
    }

    /// [`Self::run`] for all of two lines, which are equally long, into the one element of `z`.
    #[inline(always)]
    pub fn run_lines(&self, isa: Isa, [x, y]: [Line; 2], z: Line) {
        let identity = |line: Line| (line.address(), line.stride(), line.dtype());
        let job =
            Job::new(self, isa, [x.dtype(), y.dtype(), z.dtype()], identity(x) != identity(y));
        if x.len() <= TASK_LEN {
            job.run_panel(&Panel::of_lines([x, y]), &z);
        } else {
            job.run_plan(&Plan::of_lines([x, y, z]));
        }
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
        convert_line(isa, z.repeat_first(z.len() - 1), z.slice(1, z.len() - 1));
    }

    #[inline(always)]
    fn write(&self, isa: Isa, totals: &mut Totals, z: Line) {
        if let Some(finish) = self.finish {
            finish(totals);
        }
        convert_short(isa, totals.results(), z);
    }
}

/// Converts a line, without making a few elements of the usual types pay for a choice among all.
#[inline(always)]
fn convert_short(isa: Isa, from: Line, to: Line) {
    #[inline(always)]
    fn each<A: Cast, B: Cast>(from: Run<A>, to: Run<B>) {
        for i in 0..SHORT_LINE {
            if i < to.len() {
                to.set(i, from.get(i).cast());
            }
        }
    }
    match (from.dtype(), to.dtype()) {
        _ if to.len() > SHORT_LINE => convert_line(isa, from, to),
        (DType::F64, DType::F32) => each::<f64, f32>(from.run(), to.run()),
        (DType::F64, DType::F64) => each::<f64, f64>(from.run(), to.run()),
        (DType::F64, DType::I64) => each::<f64, i64>(from.run(), to.run()),
        (DType::F32, DType::F64) => each::<f32, f64>(from.run(), to.run()),
        _ => convert_line(isa, from, to),
    }
}

struct Job<'j> {
    reduction: &'j Reduction<'j>,
    isa: Isa,
    kernel: &'static Kernel,
    /// The type that the kernel is given.
    reads: DType,
    /// Whether `y` is an operand of its own.
    paired: bool,
}

impl<'j> Job<'j> {
    #[inline(always)]
    fn new(reduction: &'j Reduction, isa: Isa, [x, y, z]: [DType; 3], paired: bool) -> Self {
        let kernel = reduction.fold.kernel(x, z);
        let fits_f32 = |dtype: DType| dtype == DType::F32 || dtype.size() <= 2;
        let float = if fits_f32(x) && fits_f32(y) { DType::F32 } else { DType::F64 };
        Self { reduction, isa, kernel, reads: kernel.reads.unwrap_or(float), paired }
    }

    /// Runs a reduction that is one panel, and too small to repay a plan.
    #[inline(never)]
    fn run_panel(&self, panel: &Panel, z: &Line) {
        let [outputs, terms] = panel.x.lens();
        assert!(outputs == z.len() && terms > 0);
        Totals::with_room(
            Totals::room(self.kernel.start.len(), outputs),
            #[inline(always)]
            |room| self.reduce(room, panel, terms, z, |totals| self.fold(panel, totals)),
        );
    }

    #[inline(never)]
    fn run_views(&self, operands: [&View; 2], axes: AxisSet, z: &Line) {
        let plan = Plan::new(operands, axes, *z, self.kernel.terms);
        if plan.tiles() == 1 && plan.panels() == 1 {
            let tile = plan.tile(0);
            self.run_panel(&tile.panel(0), &tile.target());
        } else {
            self.run_plan(&plan);
        }
    }

    #[inline(never)]
    fn run_plan(&self, plan: &Plan) {
        let tile_len = plan.tile_width() * plan.terms();
        let worth_sharing = (tile_len / CHUNK_LEN).min(plan.terms() / CHUNK_TERMS);
        let chunks = worth_sharing.max(plan.merges() / CHUNK_MERGES).clamp(1, MAX_CHUNKS);
        let chunk_panels = plan.panels().div_ceil(chunks);
        let task_tiles = CHUNK_LEN.div_ceil(tile_len);
        let tasks = plan.tiles().div_ceil(task_tiles);

        let [x, y, _] = plan.dtypes();
        let width = x.size() + if self.paired { y.size() } else { 0 };
        // Work of no bytes stays on its thread.
        let shared = if tasks >= chunks { [plan.len(), 0] } else { [0, tile_len] };
        let [tile_bytes, chunk_bytes] = shared.map(|len| len.saturating_mul(width));
        threads::for_each(tasks, tile_bytes, &|task| {
            Totals::with_room(Totals::room(self.kernel.start.len(), plan.tile_width()), |room| {
                for index in task * task_tiles..plan.tiles().min((task + 1) * task_tiles) {
                    let tile = plan.tile(index);
                    self.reduce(room, &tile.panel(0), plan.terms(), &tile.target(), |totals| {
                        self.fold_chunks(&tile, chunk_panels, chunk_bytes, totals);
                    });
                }
            });
        });
    }

    /// Gathers a tile's totals with `fold`, again if they need other settings, and writes them.
    #[inline(always)]
    fn reduce(
        &self,
        room: &mut [f64],
        first: &Panel,
        terms: usize,
        z: &Line,
        fold: impl Fn(&mut Totals),
    ) {
        let Kernel { start, partials, anchored, revise, gives, .. } = *self.kernel;
        let mut totals = Totals::new(room, z.len(), terms, gives);
        totals.reset(start);
        if anchored {
            let anchors = Run::of(totals.row(start.len() - 1, 0, z.len()));
            convert_short(self.isa, first.x.line(OUTPUTS, 0), anchors.into());
        }
        for pass in 0..=MAX_REVISIONS {
            fold(&mut totals);
            let revise = revise.filter(|_| pass < MAX_REVISIONS);
            if !revise.is_some_and(|revise| revise(&mut totals, self.reads)) {
                break;
            }
            totals.reset(&start[..partials]);
        }
        self.reduction.write(self.isa, &mut totals, *z);
    }

    fn fold_chunks(&self, tile: &Tile, chunk_panels: usize, bytes: usize, totals: &mut Totals) {
        let panels = tile.panels();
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
