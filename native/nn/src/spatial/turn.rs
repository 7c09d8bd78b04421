//! Transposition in registers, where a vector may run over several short axes.
//!
//! One side has dense *rows*, such as a window's taps in all channels. On the other side the
//! elements of a row may lie anywhere, but neighbouring rows lie close together, such as the
//! windows of a plane. A block takes all rows that one vector spans there, and skips the gaps.

use fearless_simd::prelude::*;
use nd4j_array::{DType, Line, Loop, View};
use nd4j_kernels::simd::{
    Access, Contiguous, Cpu, MOST_LANES, Vector, lanes, prefetch_to_second_level, transposed,
};
use nd4j_kernels::{Float, Isa, dispatch};

use super::loops::{Loops, for_each, offsets};
use super::staging::Staging;

/// Loops have strides on the side of the rows, and then on the side of the vectors.
pub struct Turn {
    isa: Isa,
    dtype: DType,
    /// The offsets of each element of a row.
    row: Vec<[isize; 2]>,
    /// Elements of a row that are this far apart have vectors that do not overlap.
    period: usize,
    /// From a row to one that the next bundles need. Processors do not follow so many streams.
    ahead: isize,
    bundles: Vec<Bundle>,
    outer: Loops,
    /// A row of zeros for the gaps, and then a vector for each element of a row.
    spare: Staging,
}

/// The rows that one vector spans.
#[derive(Clone, Copy, Default)]
struct Bundle {
    start: isize,
    len: usize,
    /// The offset of the row at each lane.
    rows: [Option<isize>; MOST_LANES],
}

impl Turn {
    /// `None` unless that beats moving each element at a cost of `rival` cycles. `loops` must be
    /// in the memory order of the side `rows`.
    pub fn plan(isa: Isa, loops: &Loops, rows: usize, dtype: DType, rival: f64) -> Option<Self> {
        /// Roughly, for each vector of a block and for each entry of a table.
        const CYCLES: f64 = 4.0;
        let dtype =
            [DType::F32, DType::F64].into_iter().find(|float| float.size() == dtype.size())?;
        let lanes = lanes(isa, dtype);
        let sides = |each: &Loop<2>| Loop {
            strides: [each.strides[rows], each.strides[1 - rows]],
            ..*each
        };
        let mut outer: Loops = loops.iter().map(sides).filter(|each| each.len > 1).collect();
        let closest = |loops: &[Loop<2>]| {
            (0..loops.len())
                .filter(|&k| loops[k].strides[1] > 0)
                .min_by_key(|&k| loops[k].strides[1])
        };

        let mut along = Loops::from_slice(&[outer.remove(1 + closest(outer.get(1..)?)?)]);
        let (mut row, mut len) = (Loops::new(), 1);
        while outer.first().is_some_and(|next| next.strides[0] == len as isize) {
            len *= outer[0].len;
            row.push(outer.remove(0));
        }
        let reach = |each: &Loop<2>| (each.len - 1) * each.strides[1] as usize;
        let (mut count, mut extent) = (along[0].len, 1 + reach(&along[0]));
        while let Some(next) = closest(&outer).filter(|_| extent < 2 * lanes)
            && (extent..=2 * extent).contains(&(outer[next].strides[1] as usize))
        {
            (count, extent) = (count * outer[next].len, extent + reach(&outer[next]));
            along.push(outer.remove(next));
        }

        let repeats: usize = outer.iter().map(|each| each.len).product();
        let vectors = repeats * extent.div_ceil(lanes).min(count) * len.next_multiple_of(lanes);
        let overhead = 64 + count + len;
        if (vectors + overhead) as f64 * CYCLES >= (repeats * count * len) as f64 * rival {
            return None;
        }
        Some(Self {
            isa,
            dtype,
            period: len / row.last()?.len,
            ahead: along[0].strides[0].wrapping_mul(lanes as isize),
            row: offsets(&row).ok()?,
            bundles: bundles(&offsets(&along).ok()?, lanes)?,
            outer,
            spare: Staging::new(dtype, &[1 + lanes, len.next_multiple_of(lanes)]).ok()?,
        })
    }

    /// Copies `vectors` to `rows`, or adds `rows` to `vectors`. Adding rewrites the gaps.
    ///
    /// # Safety
    /// These must be the views whose loops were planned, and no other thread may run this plan
    /// meanwhile. To add, they must be FLOAT or DOUBLE, and the gaps this thread's to write.
    pub unsafe fn run(&self, rows: &View, vectors: &View, adds: bool) {
        let (spare, size) = (self.spare.view().address(), self.dtype.size());
        // SAFETY: `spare` is longer than a row.
        unsafe { spare.write_bytes(0, self.row.len() * size) };
        for_each(&self.outer, [0; 2], &mut |[in_rows, in_vectors]| {
            let rows = rows.address().wrapping_offset(in_rows * size as isize);
            let at = [rows, vectors.address().wrapping_offset(in_vectors * size as isize), spare];
            // SAFETY: the tables reach the views' slots from here, and gaps between them.
            unsafe {
                match (self.dtype, adds) {
                    (DType::F32, false) => {
                        dispatch!(self.isa, simd => self.copy::<_, f32>(simd, at))
                    }
                    (DType::F32, true) => dispatch!(self.isa, simd => self.add::<_, f32>(simd, at)),
                    (_, false) => dispatch!(self.isa, simd => self.copy::<_, f64>(simd, at)),
                    (_, true) => dispatch!(self.isa, simd => self.add::<_, f64>(simd, at)),
                }
            }
        });
    }

    /// # Safety
    /// The addresses are the origins of the tables on both sides, and the spare memory.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "constant indices keep the arrays in registers")]
    unsafe fn copy<S: Cpu, F: Float>(&self, simd: S, at: [*mut u8; 3]) {
        let ([rows, vectors, spare], lanes) = (at.map(<*mut u8>::cast::<F>), Vector::<S, F>::LEN);
        let len = self.row.len();
        for bundle in &self.bundles {
            let (starts, first) =
                (bundle.starts(rows, spare), vectors.wrapping_offset(bundle.start));
            for element in blocks(len, lanes) {
                let mut square = [Vector::<S, F>::splat(simd, F::zero()); MOST_LANES];
                // SAFETY: only the bundle's lanes are read, whose gaps lie between the view's slots.
                // Only a row's elements are written, or for a gap those of the spare row.
                unsafe {
                    for k in 0..lanes {
                        let [_, offset] = *self.row.get_unchecked((element + k).min(len - 1));
                        square[k] = load(simd, first.offset(offset), bundle.len);
                    }
                    let square = transposed::<S, _>(square);
                    for lane in 0..lanes {
                        prefetch_to_second_level(
                            starts[lane].add(element).wrapping_offset(self.ahead),
                        );
                        store::<S, F>(square[lane], starts[lane].add(element), len);
                    }
                }
            }
        }
    }

    /// # Safety
    /// As for [`Self::copy`].
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "constant indices keep the arrays in registers")]
    unsafe fn add<S: Cpu, F: Float>(&self, simd: S, at: [*mut u8; 3]) {
        let ([rows, vectors, spare], lanes) = (at.map(<*mut u8>::cast::<F>), Vector::<S, F>::LEN);
        let len = self.row.len();
        let terms = spare.wrapping_add(len.next_multiple_of(lanes)).cast::<Vector<S, F>>();
        for bundle in &self.bundles {
            let (starts, first) =
                (bundle.starts(rows, spare), vectors.wrapping_offset(bundle.start));
            // SAFETY: only a row's elements are read, and only the bundle's lanes written. `terms`
            // has a vector for each element of a block.
            unsafe {
                for element in blocks(len, lanes) {
                    let mut square = [Vector::<S, F>::splat(simd, F::zero()); MOST_LANES];
                    for lane in 0..lanes {
                        prefetch_to_second_level(
                            starts[lane].add(element).wrapping_offset(self.ahead),
                        );
                        square[lane] = load(simd, starts[lane].add(element), len);
                    }
                    let square = transposed::<S, _>(square);
                    for k in 0..lanes {
                        terms.add(element + k).write_unaligned(square[k]);
                    }
                }
                // A load that partly overlaps a recent store would have to wait for it.
                for mut element in 0..self.period {
                    while let Some(&[_, offset]) = self.row.get(element) {
                        let target = first.offset(offset);
                        let sum =
                            load(simd, target, bundle.len) + terms.add(element).read_unaligned();
                        store::<S, F>(sum, target, bundle.len);
                        element += self.period;
                    }
                }
            }
        }
    }
}

impl Bundle {
    #[inline(always)]
    fn starts<F>(&self, rows: *mut F, gap: *mut F) -> [*mut F; MOST_LANES] {
        let mut starts = [gap; MOST_LANES];
        for (start, row) in starts.iter_mut().zip(&self.rows) {
            *start = row.map_or(gap, |offset| rows.wrapping_offset(offset));
        }
        starts
    }
}

/// Groups rows whose offsets on the side of the vectors ascend.
fn bundles(mut rows: &[[isize; 2]], lanes: usize) -> Option<Vec<Bundle>> {
    let mut bundles = Vec::new();
    bundles.try_reserve(rows.len().min(rows.last()?[1] as usize / lanes + 1)).ok()?;
    while let Some(&[_, start]) = rows.first() {
        let mut bundle = Bundle { start, ..Bundle::default() };
        while let Some((&[row, at], rest)) = rows.split_first()
            && at - start < lanes as isize
        {
            (bundle.len, rows) = ((at - start) as usize + 1, rest);
            bundle.rows[bundle.len - 1] = Some(row);
        }
        bundles.push(bundle);
    }
    Some(bundles)
}

/// The first element of each block of a row. The last block steps back to fit, if it can.
#[inline(always)]
fn blocks(len: usize, lanes: usize) -> impl Iterator<Item = usize> {
    (0..len.div_ceil(lanes)).map(move |block| (block * lanes).min(len.saturating_sub(lanes)))
}

/// # Safety
/// `count` elements, or a whole vector if that is fewer, must be readable.
#[inline(always)]
unsafe fn load<S: Cpu, F: Float>(simd: S, from: *mut F, count: usize) -> Vector<S, F> {
    // SAFETY: passed on from the caller.
    let bytes = unsafe {
        let run =
            Line::from_raw(from.cast(), F::DTYPE, count.min(Vector::<S, F>::LEN), 1).run::<F>();
        Contiguous::load(simd, run, 0, count)
    };
    F::unpack(simd, [bytes; 2])[0]
}

/// # Safety
/// As for [`load`], but writable.
#[inline(always)]
unsafe fn store<S: Cpu, F: Float>(vector: Vector<S, F>, to: *mut F, count: usize) {
    let [bytes, _] = F::pack(vector.token(), [vector; 2]);
    // SAFETY: passed on from the caller.
    unsafe {
        let run = Line::from_raw(to.cast(), F::DTYPE, count.min(Vector::<S, F>::LEN), 1).run::<F>();
        Contiguous::store::<S, F>(bytes, run, 0, count);
    }
}
