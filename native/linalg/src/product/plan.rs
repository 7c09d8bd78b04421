//! How a product is to be done. Only the cut into tasks depends on the thread count.

use std::ops::Range;

use nd4j_array::DType;
use nd4j_kernels::simd::lanes;
use nd4j_kernels::{Isa, threads};

use super::tiles::{TILE_ROWS, panel_width};
use super::workspace::BUFFER_BYTES;
use super::{Product, summed_as};
use crate::Matrix;

/// An operand that spans no more than this is read where it lies, whatever its strides.
const CACHED_BYTES: usize = 32 << 10;
/// Rows or columns that are this close are as good as a copy of them.
const CLOSE_BYTES: usize = 512;
/// The terms that tiles sum between visits to the result.
const TILE_DEPTH: usize = 512;
/// The same for dot products, whose lanes each sum only a fraction of them.
const DOT_DEPTH: usize = 4096;
/// The same where `b` streams from memory: one stream for each of these rows.
const STREAM_DEPTH: usize = 16;
/// Up to this many rows use each element of `b` too seldom to repay packing it.
const FEW_ROWS: usize = 2 * TILE_ROWS;
/// Up to this many repay it only if its rows would evict each other.
const SOME_ROWS: usize = 64;
/// Beside this many, packing it costs next to nothing.
const MANY_ROWS: usize = 96;

/// Kernels want contiguous rows in the result, and a matrix times a vector follows the matrix.
#[inline(always)]
pub(super) fn prefers_transposed(product: &Product) -> bool {
    match product.c.shape() {
        [1, 1] => false,
        [_, 1] => product.a.is_column_major(),
        [1, _] => product.b.is_column_major(),
        _ => product.c.is_column_major(),
    }
}

/// Whether turning a product spares more work on its factors than copying its result then adds.
/// That is so when a wide `b` would have to be transposed for the sake of a few rows of `a`.
pub(super) fn repays_turning(isa: Isa, product: &Product) -> bool {
    let dtype = summed_as(product.c.dtype());
    let lanes = lanes(isa, dtype);
    // In multiplications of whole vectors.
    let effort = |Product { a, b, c, .. }: Product| {
        const TRANSPOSING: f64 = 14.0;
        let [m, vectors, k] =
            [c.rows(), c.columns().div_ceil(lanes), a.columns()].map(|n| n as f64);
        let packing = if b.has_contiguous_rows() { 3.0 } else { TRANSPOSING };
        let staging = if c.has_contiguous_rows() { 0.0 } else { TRANSPOSING };
        m * k * vectors.max(1.4) + packing * k * vectors + staging * m * vectors
    };
    let is_matrix = product.c.rows().min(product.c.columns()) > 1;
    is_matrix && dtype != DType::I64 && effort(product.transposed()) < 0.9 * effort(*product)
}

/// Whether the product is so small and plain that it needs no plan and no workspace.
#[inline(always)]
pub(super) fn is_immediate(product: &Product) -> bool {
    let (Product { a, b, c, .. }, [m, n, k]) = (product, product.sizes());
    let suits_kernel = match n {
        1 => a.has_contiguous_rows() && b.transposed().has_contiguous_rows(),
        _ => b.has_contiguous_rows() && c.has_contiguous_rows(),
    };
    let suits_types = a.dtype() == c.dtype() && matches!(c.dtype(), DType::F32 | DType::F64);
    suits_kernel && suits_types && m.max(n).max(k) <= 64
}

/// The terms in each slab, if the sums are so long and few that they should be cut up.
pub(super) fn slab_depth(product: &Product) -> Option<usize> {
    const MOST_PARTIAL_SUMS: usize = 1 << 18;
    let [m, n, k] = product.sizes();
    let least_depth = if m * n <= 1 << 14 { 1024 } else { 4096 };
    let slabs = (k / least_depth).min(MOST_PARTIAL_SUMS / (m * n)).min(1024);
    (slabs > 1).then(|| k.div_ceil(slabs).next_multiple_of(64))
}

/// What does the arithmetic.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Method {
    /// Register tiles, on a packed copy of `b`.
    PackedTiles,
    /// Register tiles, on the rows of `b`.
    Tiles,
    /// A dot product for each element of a single column.
    Dots,
    Integers,
}

pub(super) struct Plan {
    pub method: Method,
    /// The type that kernels work in.
    pub dtype: DType,
    /// The terms in a block.
    pub depth: usize,
    /// Whether `a` is copied block by block.
    pub stages_a: bool,
    /// Whether each task sums into the workspace, and copies to the result at its end.
    pub stages_c: bool,
    whole: [usize; 2],
    task: [usize; 2],
}

impl Plan {
    pub fn new(isa: Isa, product: &Product) -> Self {
        let (Product { a, b, c, .. }, [m, n, k]) = (*product, product.sizes());
        let dtype = summed_as(c.dtype());
        let is_cached = |matrix: Matrix| matrix.bytes().len() <= CACHED_BYTES;
        let streams = m <= FEW_ROWS && !b.is_column_major() && !is_cached(b);
        let panel = panel_width(isa, dtype);
        let is_one_panel = b.strides()[0].unsigned_abs() <= panel;
        let rows_suit = is_cached(b) || is_one_panel || m <= SOME_ROWS && spreads_in_cache(b, 0);
        let method = match n {
            _ if dtype == DType::I64 => Method::Integers,
            1 => Method::Dots,
            _ if streams || b.has_contiguous_rows() && rows_suit => Method::Tiles,
            _ => Method::PackedTiles,
        };
        let depth = match method {
            Method::Dots => DOT_DEPTH,
            Method::Tiles if streams && n > panel => STREAM_DEPTH * m.min(2),
            _ => k.div_ceil(k.div_ceil(TILE_DEPTH).max(1)),
        }
        .min(k)
        .max(1);
        // A copy of the columns of `a` only brings them closer, which takes reuse to repay.
        let columns_suit = a.strides()[0] == 1
            && (step_bytes(a, 1) <= CLOSE_BYTES || n <= 2 * panel && spreads_in_cache(a, 1));
        let takes_any_strides = method != Method::Dots && (is_cached(a) || columns_suit);
        let stages_a = a.dtype() != dtype || !(a.has_contiguous_rows() || takes_any_strides);
        let stages_c = c.dtype() != dtype || !c.has_contiguous_rows();

        let capacity = BUFFER_BYTES / dtype.size();
        // Streaming revisits the result after every few terms, so that is what must stay cached.
        let widest = if streams { CACHED_BYTES / dtype.size() / m } else { usize::MAX };
        let columns = even_cut(n, widest.min(capacity / depth.max(TILE_ROWS)), panel);
        let rows = if stages_c { even_cut(m, capacity / columns, 1) } else { m };
        let mut plan =
            Self { method, dtype, depth, stages_a, stages_c, whole: [m, n], task: [rows, columns] };
        let enough_rows = if b.has_contiguous_rows() { MANY_ROWS } else { 4 * MANY_ROWS };
        plan.share(product.cost(), [enough_rows, panel], if streams { 1 } else { 4 });
        plan
    }

    /// Halves tasks until each thread has enough of them, or they become too short. `enough_rows`
    /// are as many as repay packing `b` once more.
    fn share(&mut self, cost: usize, [enough_rows, panel]: [usize; 2], tasks_per_thread: usize) {
        const LEAST_TASK_COST: usize = 128 << 10;
        let threads = threads::expected(cost);
        let wanted = if threads > 1 { threads * tasks_per_thread } else { 1 };
        while self.tasks() < wanted.min(cost / LEAST_TASK_COST) {
            // Tasks over the same columns each pack `b`, so columns are the cheaper cut.
            let bias = if self.method == Method::PackedTiles && !self.stages_a { 4 } else { 1 };
            let [rows, columns] = &mut self.task;
            // But a cut between columns makes two threads write one cache line in every row.
            let prefers_columns = *columns * bias >= *rows && *rows < 2 * enough_rows;
            if *columns > panel && (prefers_columns || *rows <= FEW_ROWS) {
                *columns = columns.div_ceil(2).next_multiple_of(panel);
            } else if *rows > FEW_ROWS {
                *rows =
                    rows.div_ceil(2).next_multiple_of(if *columns == 1 { 4 } else { TILE_ROWS });
            } else {
                break;
            }
        }
    }

    pub fn tasks(&self) -> usize {
        self.whole[0].div_ceil(self.task[0]) * self.whole[1].div_ceil(self.task[1])
    }

    /// The rows and columns of the result that a task computes.
    pub fn task(&self, index: usize) -> (Range<usize>, Range<usize>) {
        let per_column = self.whole[0].div_ceil(self.task[0]);
        let nth = |axis: usize, i: usize| {
            i * self.task[axis]..self.whole[axis].min((i + 1) * self.task[axis])
        };
        (nth(0, index % per_column), nth(1, index / per_column))
    }
}

fn step_bytes(matrix: Matrix, axis: usize) -> usize {
    matrix.strides()[axis].unsigned_abs() * matrix.dtype().size()
}

/// Whether steps along an axis stay close enough to be prefetched, and fall on many cache sets.
fn spreads_in_cache(matrix: Matrix, axis: usize) -> bool {
    let step = step_bytes(matrix, axis);
    step < 4096 && !step.is_multiple_of(CLOSE_BYTES)
}

/// A length of at most `most` that cuts `len` into near-equal multiples of `grain`, or `len` itself.
fn even_cut(len: usize, most: usize, grain: usize) -> usize {
    let most = (most / grain).max(1) * grain;
    if len <= most { len } else { len.div_ceil(len.div_ceil(most)).next_multiple_of(grain) }
}
