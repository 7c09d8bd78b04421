//! Rectangles of elements.

use std::marker::PhantomData;

use nd4j_array::{DType, Line};

use crate::Isa;
use crate::convert::convert_line;

/// The side of a grid whose positions go to different outputs.
pub(super) const OUTPUTS: usize = 0;
/// The side whose positions are folded into one output.
pub(super) const TERMS: usize = 1;

/// Valid elements, indexed by output and by term. It is to a matrix what a [`Line`] is to a vector.
#[derive(Clone, Copy)]
pub(super) struct Grid<'a> {
    first: *mut u8,
    dtype: DType,
    lens: [usize; 2],
    strides: [isize; 2],
    memory: PhantomData<&'a ()>,
}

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
        Self { first, dtype, lens, strides, memory: PhantomData }
    }

    #[inline(always)]
    pub fn dtype(&self) -> DType {
        self.dtype
    }

    #[inline(always)]
    pub fn lens(&self) -> [usize; 2] {
        self.lens
    }

    /// Whether it holds `dtype`, with neighbours along `side` adjacent.
    #[inline(always)]
    pub fn is_packed(&self, dtype: DType, side: usize) -> bool {
        self.dtype == dtype && (self.strides[side] == 1 || self.lens[side] == 1)
    }

    /// The address of an element, which is valid if it exists and is as wide as a `T`.
    #[inline(always)]
    pub fn address<T>(&self, at: [usize; 2]) -> *mut T {
        self.first.cast::<T>().wrapping_offset(self.offset(at))
    }

    #[inline(always)]
    fn offset(&self, at: [usize; 2]) -> isize {
        at[0] as isize * self.strides[0] + at[1] as isize * self.strides[1]
    }

    /// The rectangle with a corner at `at`; panics if it passes an edge.
    #[inline(always)]
    pub fn part(&self, at: [usize; 2], lens: [usize; 2]) -> Self {
        assert!(at[0] + lens[0] <= self.lens[0] && at[1] + lens[1] <= self.lens[1]);
        let first = self.first.wrapping_offset(self.offset(at) * self.dtype.size() as isize);
        Self { first, lens, ..*self }
    }

    /// The line along `side` at one position of the other side; panics if there is none.
    #[inline(always)]
    pub fn line(&self, side: usize, position: usize) -> Line<'a> {
        assert!(position < self.lens[1 - side]);
        let bytes = position as isize * self.strides[1 - side] * self.dtype.size() as isize;
        // SAFETY: these are the grid's own slots.
        unsafe {
            Line::from_raw(
                self.first.offset(bytes),
                self.dtype,
                self.lens[side],
                self.strides[side],
            )
        }
    }

    /// Every line along `side`, end to end, if they are evenly spaced.
    fn flattened(&self, side: usize) -> Option<Line<'a>> {
        let stride = self.strides[side];
        let joined = self.strides[1 - side] == stride.wrapping_mul(self.lens[side] as isize);
        let len = self.lens[0] * self.lens[1];
        // SAFETY: each line starts where the one before would go on, so these are the same slots.
        joined.then(|| unsafe { Line::from_raw(self.first, self.dtype, len, stride) })
    }
}

/// The side along which to take grids of one size: `inner`, unless that gives many short lines.
pub(super) fn best_side(grids: [Grid; 2], inner: usize) -> usize {
    const SHORT: usize = 8;
    let lens = grids[0].lens;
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
    for position in 0..grids[0].lens[1 - side] {
        body(grids.map(|grid| grid.line(side, position)));
    }
}

/// Converts one grid into another of its size.
pub(super) fn convert_grid(isa: Isa, from: Grid, to: Grid, inner: usize) {
    zip_lines([from, to], best_side([from, to], inner), |[from, to]| convert_line(isa, from, to));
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
        let [outputs, terms] = self.x.lens;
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
