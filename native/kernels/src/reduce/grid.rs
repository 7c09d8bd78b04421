//! Rectangles of elements.

use nd4j_array::{Axis, DType, Line, Sheet};

use crate::Isa;
use crate::rearrange::convert_sheet;

/// The side of a grid whose positions go to different outputs.
pub(super) const OUTPUTS: usize = 0;
/// The side whose positions are folded into one output.
pub(super) const TERMS: usize = 1;

/// A [`Sheet`] whose rows are outputs, and whose columns are terms.
#[derive(Clone, Copy)]
pub(super) struct Grid<'a>(Sheet<'a>);

impl<'a> Grid<'a> {
    /// # Safety
    /// The slots must be readable and writable during `'a`.
    #[inline(always)]
    pub unsafe fn from_raw(
        first: *mut u8,
        dtype: DType,
        lens: [usize; 2],
        strides: [isize; 2],
    ) -> Self {
        let axis = |side: usize| Axis { len: lens[side], stride: strides[side] };
        // SAFETY: passed on from the caller.
        Self(unsafe { Sheet::from_raw(first, dtype, [axis(OUTPUTS), axis(TERMS)]) })
    }

    #[inline(always)]
    pub fn dtype(&self) -> DType {
        self.0.dtype()
    }

    #[inline(always)]
    pub fn lens(&self) -> [usize; 2] {
        self.0.shape()
    }

    /// Whether it holds `dtype`, with neighbours along `side` adjacent.
    #[inline(always)]
    pub fn is_packed(&self, dtype: DType, side: usize) -> bool {
        self.dtype() == dtype && (self.0.strides()[side] == 1 || self.lens()[side] == 1)
    }

    /// The address of an element, which is valid if it exists and is as wide as a `T`.
    #[inline(always)]
    pub fn address<T>(&self, at: [usize; 2]) -> *mut T {
        let strides = self.0.strides();
        let offset = at[0] as isize * strides[0] + at[1] as isize * strides[1];
        self.0.address().cast::<T>().wrapping_offset(offset)
    }

    /// The rectangle with a corner at `at`; panics if it passes an edge.
    #[inline(always)]
    pub fn part(&self, at: [usize; 2], lens: [usize; 2]) -> Self {
        Self(self.0.block(at, lens))
    }

    /// The line along `side` at one position of the other side; panics if there is none.
    #[inline(always)]
    pub fn line(&self, side: usize, position: usize) -> Line<'a> {
        self.with_rows_along(side).row(position)
    }

    /// Every line along `side`, end to end, if they are evenly spaced.
    fn flattened(&self, side: usize) -> Option<Line<'a>> {
        self.with_rows_along(side).as_line()
    }

    #[inline(always)]
    fn with_rows_along(&self, side: usize) -> Sheet<'a> {
        if side == TERMS { self.0 } else { self.0.transposed() }
    }
}

/// The side along which to take grids of one size: `inner`, unless that gives many short lines.
pub(super) fn best_side(grids: [Grid; 2], inner: usize) -> usize {
    const SHORT: usize = 8;
    let lens = grids[0].lens();
    let short = lens[inner] < SHORT.min(lens[1 - inner]);
    if short && grids.iter().any(|grid| grid.flattened(inner).is_none()) {
        1 - inner
    } else {
        inner
    }
}

/// Calls `body` on lines along `side` that hold the same positions of each grid.
pub(super) fn zip_lines<'a, const N: usize>(
    grids: [Grid<'a>; N],
    side: usize,
    body: impl Fn([Line<'a>; N]),
) {
    let flattened = grids.map(|grid| grid.flattened(side));
    if flattened.iter().all(Option::is_some) {
        return body(flattened.map(Option::unwrap));
    }
    for position in 0..grids[0].lens()[1 - side] {
        body(grids.map(|grid| grid.line(side, position)));
    }
}

/// Converts one grid into another of its size.
pub(super) fn convert_grid(isa: Isa, from: Grid, to: Grid) {
    convert_sheet(isa, from.0, to.0);
}

/// The same rectangle of both operands, and its place in a reduction.
#[derive(Clone, Copy)]
pub(super) struct Panel<'a> {
    pub x: Grid<'a>,
    /// The same as `x` in a reduction of one operand.
    pub y: Grid<'a>,
    /// The side along which memory is closest together.
    pub inner: usize,
    /// The first output, counted within the totals.
    pub output: usize,
    /// The first term's row-major position among all terms of its output.
    pub position: usize,
    /// How far that position moves from one term to the next.
    pub step: usize,
}

impl Panel<'_> {
    /// Covers it with smaller panels, so that each output meets its terms in order.
    pub fn parts(&self, most: [usize; 2]) -> impl Iterator<Item = Self> {
        let [outputs, terms] = self.x.lens();
        let corners = (0..terms)
            .step_by(most[TERMS])
            .flat_map(move |term| (0..outputs).step_by(most[OUTPUTS]).map(move |at| [at, term]));
        corners.map(move |at @ [output, term]| {
            let lens = [most[OUTPUTS].min(outputs - output), most[TERMS].min(terms - term)];
            Self {
                x: self.x.part(at, lens),
                y: self.y.part(at, lens),
                output: self.output + output,
                position: self.position + term * self.step,
                ..*self
            }
        })
    }
}
