//! Cuts a reduction into tiles of outputs, and each tile's terms into panels.
//!
//! Unlike [`Lockstep`](nd4j_array::Lockstep), it keeps the axes that lead to other outputs apart
//! from those that are folded, and hands out one of each at a time, so that a kernel can run its
//! vectors along either. A plan depends on lengths and strides alone.

use std::marker::PhantomData;

use nd4j_array::{Axis, DType, Line, TASK_LEN, View};

use super::AxisSet;
use super::grid::{Grid, OUTPUTS, Panel, TERMS};
use super::lanes::DEPTH;
use super::side::{ACROSS_DEPTH, Loop, Side, Stretch, spread};

/// The most outputs in a tile: few enough for their totals to stay in the first cache.
const TILE_WIDTH: usize = 1024;
/// A panel with fewer elements costs more to start than to compute.
const SMALL_PANEL: usize = 64;

/// What a kernel needs to know about the order of its terms.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Terms {
    Unordered,
    /// They may come in any order, but with their row-major positions.
    Numbered,
    RowMajor,
}

/// Operands that are not empty, with the loops that visit them.
pub(super) struct Plan<'a> {
    /// The first elements of `x`, `y` and the result.
    firsts: [*mut u8; 3],
    dtypes: [DType; 3],
    outputs: Side,
    terms: Side,
    inner: usize,
    memory: PhantomData<&'a ()>,
}

// SAFETY: its pointers are those of views and lines, which are `Sync`, and it only offsets them.
unsafe impl Sync for Plan<'_> {}

impl<'a> Plan<'a> {
    #[inline(always)]
    fn over(firsts: [*mut u8; 3], dtypes: [DType; 3]) -> Self {
        let (outputs, terms) = (Side::new(), Side::new());
        Self { firsts, dtypes, outputs, terms, inner: TERMS, memory: PhantomData }
    }

    /// Folds two lines into the first element of a third. Panics if a line is too short.
    #[inline(always)]
    pub fn of_lines(lines @ [x, y, z]: [Line<'a>; 3]) -> Self {
        assert!(x.len() == y.len() && !x.is_empty() && !z.is_empty());
        let mut plan = Self::over(lines.map(Line::address), lines.map(Line::dtype));
        plan.terms.inner = Loop { len: x.len(), strides: [x.stride(), y.stride(), 1] };
        plan.terms.cut(TASK_LEN);
        plan
    }

    /// Folds `axes` of `x` and `y`, which have one shape, into `z` in row-major order. Panics if it
    /// does not have one element for each output.
    #[inline(always)]
    pub fn new([x, y]: [&View<'a>; 2], axes: AxisSet, z: Line<'a>, order: Terms) -> Self {
        assert!(x.rank() == y.rank() && !x.is_empty());
        let dtypes = [x.dtype(), y.dtype(), z.dtype()];
        let mut plan = Self::over([x.address(), y.address(), z.address()], dtypes);
        let (mut outputs, mut position_step) = (1, isize::from(order == Terms::Numbered));
        for (k, (own, other)) in x.axes().iter().zip(y.axes()).enumerate().rev() {
            assert_eq!(own.len, other.len);
            let along = |third| Loop { len: own.len, strides: [own.stride, other.stride, third] };
            if own.len > 1 && axes.contains(k) {
                plan.terms.push(along(position_step));
                position_step *= own.len as isize;
            } else if own.len > 1 {
                plan.outputs.push(along(z.stride().wrapping_mul(outputs as isize)));
                outputs *= own.len;
            }
        }
        assert_eq!(outputs, z.len());
        if !(plan.outputs.outer.is_empty() && plan.terms.outer.is_empty()) {
            plan.choose_inner_loops(order);
        }
        plan.cut();
        plan
    }

    #[inline(never)]
    fn choose_inner_loops(&mut self, order: Terms) {
        self.outputs.sort();
        let mut longest_terms = 0;
        if order != Terms::RowMajor {
            self.terms.sort();
            longest_terms = self.terms.longest_outer();
        }
        let longest_outputs = self.outputs.longest_outer();
        let area = self.outputs.inner.len * self.terms.inner.len;
        if area < SMALL_PANEL && longest_outputs.max(longest_terms) >= SMALL_PANEL {
            let by_terms = longest_terms > longest_outputs;
            (if by_terms { &mut self.terms } else { &mut self.outputs }).promote_longest();
        }
    }

    #[inline(always)]
    fn cut(&mut self) {
        let (outputs, terms) = (self.outputs.inner, self.terms.inner);
        self.inner = inner_side(&outputs, &terms);
        let (long, short) = (TASK_LEN.min(terms.len), TILE_WIDTH.min(outputs.len));
        if self.inner == OUTPUTS {
            self.outputs.cut(TILE_WIDTH);
            self.terms.cut(ACROSS_DEPTH.max(TASK_LEN >> short.next_power_of_two().ilog2()));
        } else {
            self.outputs.cut(TILE_WIDTH.min((2 * TASK_LEN) >> long.ilog2()));
            self.terms.cut(TASK_LEN);
        }
    }

    /// The types of `x`, `y` and the result.
    #[inline(always)]
    pub fn dtypes(&self) -> [DType; 3] {
        self.dtypes
    }

    #[inline(always)]
    pub fn tiles(&self) -> usize {
        self.outputs.segments * self.outputs.rounds
    }

    /// The most outputs in a tile.
    #[inline(always)]
    pub fn tile_width(&self) -> usize {
        self.outputs.segment_len
    }

    /// The number of terms in each output.
    #[inline(always)]
    pub fn terms(&self) -> usize {
        self.terms.inner.len * self.terms.rounds
    }

    /// The number of panels in each tile.
    #[inline(always)]
    pub fn panels(&self) -> usize {
        self.terms.segments * self.terms.rounds
    }

    /// How many partial results are added in sequence to each output's totals.
    pub fn merges(&self) -> usize {
        if self.inner == OUTPUTS { self.terms() / DEPTH } else { self.panels() }
    }

    /// The size of the work: each output's terms, added up.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.outputs.inner.len * self.outputs.rounds * self.terms()
    }

    /// Consecutive tiles share a segment, so that an operand that the outer loops repeat stays in
    /// the cache. Panics if there is no such tile.
    #[inline(always)]
    pub fn tile(&self, index: usize) -> Tile<'_, 'a> {
        let (segment, round) = divide(index, self.outputs.rounds);
        Tile { plan: self, outputs: self.outputs.stretch(segment, round) }
    }

    #[inline(always)]
    fn address(&self, operand: usize, offset: isize) -> *mut u8 {
        self.firsts[operand].wrapping_offset(offset * self.dtypes[operand].size() as isize)
    }
}

/// Outputs whose totals are gathered together.
pub(super) struct Tile<'p, 'a> {
    plan: &'p Plan<'a>,
    outputs: Stretch,
}

impl<'a> Tile<'_, 'a> {
    #[inline(always)]
    pub fn panels(&self) -> usize {
        self.plan.panels()
    }

    /// Where its results go.
    #[inline(always)]
    pub fn target(&self) -> Line<'a> {
        let Self { plan, outputs } = self;
        let (first, stride) = (plan.address(2, outputs.offsets[2]), plan.outputs.inner.strides[2]);
        // SAFETY: the loops over outputs number the result's elements, one each.
        unsafe { Line::from_raw(first, plan.dtypes[2], outputs.len, stride) }
    }

    /// Panics if there is no such panel.
    #[inline(always)]
    pub fn panel(&self, index: usize) -> Panel<'a> {
        let Self { plan, outputs } = self;
        let (round, segment) = divide(index, plan.terms.segments);
        let terms = plan.terms.stretch(segment, round);
        let grid = |k: usize| {
            let first = plan.address(k, outputs.offsets[k] + terms.offsets[k]);
            let strides = [plan.outputs.inner.strides[k], plan.terms.inner.strides[k]];
            // SAFETY: the two sides' loops are this operand's axes, and each stretch is in range.
            unsafe { Grid::from_raw(first, plan.dtypes[k], [outputs.len, terms.len], strides) }
        };
        let (position, step) = (terms.offsets[2] as usize, plan.terms.inner.strides[2] as usize);
        Panel { x: grid(0), y: grid(1), inner: plan.inner, output: 0, position, step }
    }
}

impl<'a> Panel<'a> {
    /// All of a reduction along one axis of small matrices of one shape, if that is what this is.
    #[inline(always)]
    pub fn of_small([x, y]: [&View<'a>; 2], axes: AxisSet) -> Option<Self> {
        let (&[x_rows, x_columns], &[y_rows, y_columns]) = (x.axes(), y.axes()) else {
            return None;
        };
        let along = |own: Axis, other: Axis| {
            assert_eq!(own.len, other.len);
            Loop { len: own.len, strides: [own.stride, other.stride, 0] }
        };
        let (rows, columns) = (along(x_rows, y_rows), along(x_columns, y_columns));
        let (outputs, terms) = match [axes.contains(0), axes.contains(1)] {
            _ if x.len() > TILE_WIDTH => return None,
            [true, false] => (columns, rows),
            [false, true] => (rows, columns),
            _ => return None,
        };
        let grid = |view: &View, k: usize| {
            let strides = [outputs.strides[k], terms.strides[k]];
            // SAFETY: these are the view's own two axes.
            unsafe {
                Grid::from_raw(view.address(), view.dtype(), [outputs.len, terms.len], strides)
            }
        };
        let inner = inner_side(&outputs, &terms);
        Some(Self { x: grid(x, 0), y: grid(y, 1), inner, output: 0, position: 0, step: 1 })
    }

    /// The terms of one output. Panics on unequal lengths.
    #[inline(always)]
    pub fn of_lines([x, y]: [Line<'a>; 2]) -> Self {
        assert_eq!(x.len(), y.len());
        // SAFETY: these are the line's own slots.
        let grid = |line: Line| unsafe {
            Grid::from_raw(line.address(), line.dtype(), [1, line.len()], [0, line.stride()])
        };
        Self { x: grid(x), y: grid(y), inner: TERMS, output: 0, position: 0, step: 1 }
    }
}

/// The side along which vectors should run.
#[inline(always)]
fn inner_side(outputs: &Loop, terms: &Loop) -> usize {
    let across = outputs.len > 1 && (terms.len == 1 || spread(outputs) < spread(terms));
    if across { OUTPUTS } else { TERMS }
}

/// Quotient and remainder. A division would show in the time of a small call.
#[inline(always)]
fn divide(index: usize, len: usize) -> (usize, usize) {
    if index < len { (0, index) } else { (index / len, index % len) }
}
