//! Vector loops over a few rows of weights at a time.

use fearless_simd::prelude::*;
use nd4j_array::{Line, Result, Run, Scratch};
use nd4j_kernels::convert::convert_line;
use nd4j_kernels::simd::{self, CACHE_LINE, Contiguous, Cpu, Pack, Vector, load_pack, store_pack};
use nd4j_kernels::{Float, Isa, dispatch};

/// The most rows in a [`Group`].
pub const GROUP: usize = 16;
/// The most elements in a pack. Rows of scratch are multiples of it, and so have no tails.
const PADDED: usize = 32;

/// Room for an example's two vectors, and for rows that must be converted or gathered.
pub struct Bench<F> {
    isa: Isa,
    width: usize,
    scratch: Scratch,
    element: std::marker::PhantomData<F>,
}

/// A contiguous vector of the bench, with zeros after its elements.
#[derive(Clone, Copy)]
pub struct Padded<'a, F>(Run<'a, F>);

/// Contiguous rows of the bench's width, of which no two are the same.
pub struct Group<'a, F> {
    isa: Isa,
    width: usize,
    rows: &'a [*mut F],
}

impl<F: Float> Bench<F> {
    pub fn new(isa: Isa, width: usize) -> Result<Self> {
        let scratch = Scratch::new(F::DTYPE, &[2 + GROUP, width.next_multiple_of(PADDED)])?;
        Ok(Self { isa, width, scratch, element: std::marker::PhantomData })
    }

    #[inline]
    fn slot(&self, index: usize) -> Run<'_, F> {
        self.scratch.view().as_sheet().expect("the width is not zero").row(index).run()
    }

    /// Two vectors of zeros.
    #[inline]
    pub fn cleared(&self) -> [Padded<'_, F>; 2] {
        let (first, second) = (self.slot(0), self.slot(1));
        // SAFETY: the second row of scratch follows the first, and zero bits are the number zero.
        unsafe { first.address(0).write_bytes(0, 2 * first.len()) };
        [Padded(first), Padded(second)]
    }

    /// Gives `work` the lines in order, as groups and the place of each group's first.
    #[inline]
    pub fn in_groups(&self, lines: &[Line], writes: bool, mut work: impl FnMut(usize, Group<F>)) {
        let (isa, width) = (self.isa, self.width);
        let is_direct = |line: Line| line.dtype() == F::DTYPE && line.stride() == 1;
        let mut start = 0;
        while start < lines.len() {
            let mut rows = [std::ptr::null_mut(); GROUP];
            // Low bits tell rows apart in a few instructions. A false match only ends a group.
            let mut seen = [0; GROUP];
            let (mut len, mut any_staged) = (0, false);
            for &line in lines[start..].iter().take(GROUP) {
                let key = line.address().addr() as u32 | 1;
                if seen.iter().fold(false, |found, &other| found | (other == key)) {
                    break;
                }
                assert_eq!(line.len(), width);
                rows[len] =
                    if is_direct(line) { line.address().cast() } else { self.stage(line, len) };
                any_staged |= !is_direct(line);
                seen = std::array::from_fn(|k| if k == len { key } else { seen[k] });
                len += 1;
            }
            work(start, Group { isa, width, rows: &rows[..len] });
            if writes && any_staged {
                let group = lines[start..][..len].iter().enumerate();
                for (k, &line) in group.filter(|&(_, &line)| !is_direct(line)) {
                    convert_line(isa, self.slot(2 + k).slice(0, width).into(), line);
                }
            }
            start += len;
        }
    }

    fn stage(&self, line: Line, place: usize) -> *mut F {
        let slot = self.slot(2 + place).slice(0, self.width);
        convert_line(self.isa, line, slot.into());
        slot.address(0)
    }
}

/// Runs a block for each pack of a row, with a constant `$count` for all but the last.
macro_rules! for_each_pack {
    ($simd:ident, $width:expr, |$at:ident, $count:ident| $body:block) => {{
        let step = per_pack::<_, F>($simd);
        let mut $at = 0;
        while $width - $at >= step {
            let $count = step;
            $body
            $at += step;
        }
        if $at < $width {
            let $count = $width - $at;
            $body
        }
    }};
}

impl<F: Float> Group<'_, F> {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// The product of each row with `vector`.
    pub fn dots(&self, vector: Padded<F>, products: &mut [F; GROUP]) {
        let Self { isa, width, rows } = *self;
        assert!(vector.0.len() >= width.next_multiple_of(PADDED));
        dispatch!(isa, simd => for (row, product) in runs(rows, width).zip(products) {
            let mut sums = [splat(simd, F::zero()); 2];
            for_each_pack!(simd, width, |at, count| {
                // SAFETY: both are contiguous. The row has `width` elements, and the vector more.
                let (x, y) = unsafe { (load(simd, row, at, count), load(simd, vector.0, at, PADDED)) };
                sums = [x[0].mul_add(y[0], sums[0]), x[1].mul_add(y[1], sums[1])];
            });
            *product = (sums[0] + sums[1]).reduce_sum();
        });
    }

    /// With each row and its weight: adds the weighted row to `sum` if `GATHER`, and then the
    /// weighted `term` to the row if `SCATTER`.
    pub fn exchange<const GATHER: bool, const SCATTER: bool>(
        &self,
        weights: &[F; GROUP],
        sum: Padded<F>,
        term: Padded<F>,
    ) {
        let Self { isa, width, rows } = *self;
        assert!(sum.0.len().min(term.0.len()) >= width.next_multiple_of(PADDED));
        // SAFETY: all are contiguous. Each row has `width` elements, and the vectors more.
        dispatch!(isa, simd => for_each_pack!(simd, width, |at, count| { unsafe {
            let (mut total, added) = (load(simd, sum.0, at, PADDED), load(simd, term.0, at, PADDED));
            for (row, &weight) in runs(rows, width).zip(weights) {
                let (old, weight) = (load(simd, row, at, count), splat(simd, weight));
                total = [old[0].mul_add(weight, total[0]), old[1].mul_add(weight, total[1])];
                if SCATTER {
                    let new = [added[0].mul_add(weight, old[0]), added[1].mul_add(weight, old[1])];
                    store_pack::<Contiguous, _, F>(simd, new, row, at, count);
                }
            }
            if GATHER {
                store_pack::<Contiguous, _, F>(simd, total, sum.0, at, PADDED);
            }
        }}));
    }
}

/// The rows of a group.
#[inline(always)]
fn runs<F: Float>(rows: &[*mut F], width: usize) -> impl Iterator<Item = Run<'_, F>> {
    // SAFETY: `in_groups` took each from a contiguous line of this width, which outlives the group.
    rows.iter().map(move |row| unsafe { Line::from_raw(row.cast(), F::DTYPE, width, 1) }.run())
}

#[inline(always)]
fn per_pack<S: Cpu, F: Float>(_: S) -> usize {
    F::per_pack::<S>()
}

#[inline(always)]
fn splat<S: Cpu, F: Float>(simd: S, value: F) -> Vector<S, F> {
    Vector::<S, F>::splat(simd, value)
}

/// # Safety
/// The run must be contiguous, and hold `count` elements from `at` on, or else a whole pack.
#[inline(always)]
unsafe fn load<S: Cpu, F: Float>(simd: S, run: Run<F>, at: usize, count: usize) -> Pack<S, F> {
    // SAFETY: passed on from the caller.
    unsafe { load_pack::<Contiguous, S, F>(simd, run, at, count) }
}

/// Asks for a row that will soon be needed. Beyond its first lines, the processor keeps up alone.
#[inline]
pub fn prefetch(row: Line) {
    let bytes = (row.len() * row.dtype().size()).min(8 * CACHE_LINE);
    for at in (0..bytes).step_by(CACHE_LINE) {
        simd::prefetch(row.address().wrapping_add(at));
    }
}
