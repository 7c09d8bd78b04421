//! Hands a kernel the rows of several arrays, where a row holds all positions of some axes.
//!
//! Kernels see only contiguous rows of the type that they compute in. Other rows are converted a
//! block at a time. A whole array is copied only if strides cannot express its rows at all.

use std::array::from_fn;
use std::sync::OnceLock;

use nd4j_array::{DType, Dims, Result, Scratch, Sheet, TASK_LEN, View};
use nd4j_kernels::rearrange::convert_sheet;
use nd4j_kernels::simd::MOST_LANES;
use nd4j_kernels::{Isa, threads};
use nd4j_linalg::Batch;
use nd4j_ops::Arranged;
use nd4j_ops::custom::zeroed;
use nd4j_ops::reduce::AxisSet;

/// Bounds the memory that totals take.
const MOST_TASKS: usize = 64;
/// Rows that are converted together, so that transposing them takes whole cache lines.
const LEAST_CONVERTED: usize = 16;

/// Some rows of each array, and what a kernel may use beside them.
pub struct Block<'b, const N: usize> {
    /// The inputs, and then the output, which is apart from each of them or the same.
    pub sheets: [Sheet<'b>; N],
    /// Room for one row, rounded up to whole vectors.
    pub spare: Sheet<'b>,
    /// Running totals for each column, which [`ByRow::run`] adds up. Each set is as long as `spare`.
    pub totals: &'b mut [f64],
}

pub struct ByRow {
    pub isa: Isa,
    /// The axes that a row spans.
    pub axes: AxisSet,
    /// What the kernel computes in.
    pub dtype: DType,
    /// How many sets of totals it keeps.
    pub totals: usize,
}

impl ByRow {
    /// Runs the kernel on views of one shape, of which the last is the output. Returns each set of
    /// totals over all rows.
    pub fn run<const N: usize>(
        &self,
        views: [&View; N],
        kernel: &(dyn Fn(Block<N>) + Sync),
    ) -> Result<Vec<Vec<f64>>> {
        let (isa, x) = (self.isa, views[0]);
        let len = self.axes.count(x);
        if x.is_empty() {
            return (0..self.totals).map(|_| zeroed(len)).collect();
        }
        let order = self.order(x);
        let views = views.map(|view| view.permuted(&order));
        let shape = self.stacked_shape(&views, len);
        let mut stacks = Vec::with_capacity(N);
        for view in &views[..N - 1] {
            stacks.push(Arranged::reshaped(isa, view, &shape)?);
        }
        stacks.push(Arranged::output(&views[N - 1], views[N - 1].dtype(), &shape)?);
        let batches = from_fn(|k| Batch::of(stacks[k].view()).expect("a stack has two axes"));
        let totals = self.run_stacks(batches, kernel)?;
        stacks[N - 1].finish(isa, &views[N - 1])?;
        Ok(totals)
    }

    /// The other axes, from the slowest in memory to the fastest, and then those of a row.
    fn order(&self, x: &View) -> Dims {
        let mut order: Dims = (0..x.rank()).collect();
        order.sort_by_key(|&k| match self.axes.contains(k) {
            true => usize::MAX,
            false => usize::MAX - 1 - x.axes()[k].stride.unsigned_abs(),
        });
        order
    }

    /// A stack of matrices, each with as many rows as the strides allow.
    fn stacked_shape(&self, views: &[View], len: usize) -> Dims {
        let (whole, rank) = (views[0].shape(), views[0].rank());
        let others = (0..rank).filter(|&k| !self.axes.contains(k)).count();
        let stacked = |outer: usize| -> Dims {
            let rows = whole[outer..others].iter().product();
            whole[..outer].iter().copied().chain([rows, len]).collect()
        };
        let suits = |shape: &Dims| views.iter().all(|view| view.reshaped(shape).is_some());
        (0..others).map(stacked).find(suits).unwrap_or_else(|| stacked(0))
    }

    fn run_stacks<const N: usize>(
        &self,
        stacks: [Batch; N],
        kernel: &(dyn Fn(Block<N>) + Sync),
    ) -> Result<Vec<Vec<f64>>> {
        let &Self { isa, dtype, .. } = self;
        let [rows, len] = stacks[0].shape();
        let is_direct = stacks
            .map(|stack| stack.get(0))
            .map(|matrix| matrix.dtype() == dtype && matrix.strides()[1] == 1);
        let least = if is_direct == [true; N] { 1 } else { LEAST_CONVERTED };
        let height = (TASK_LEN / 4 / len).max(least).min(rows);
        let per_matrix = rows.div_ceil(height);
        let blocks = stacks[0].count() * per_matrix;
        let per_task = (TASK_LEN / 2 / (height * len)).max(blocks.div_ceil(MOST_TASKS));
        let room = len.next_multiple_of(MOST_LANES);

        let task = |task: usize| {
            let spare = Scratch::new(dtype, &[room])?;
            let spare = spare.view().as_sheet().expect("rows have elements");
            let converted = is_direct.iter().filter(|&&direct| !direct).count();
            let stages = Scratch::new(dtype, &[converted, height, len])?;
            let mut totals = zeroed(self.totals * room)?;
            for block in task * per_task..blocks.min((task + 1) * per_task) {
                let top = block % per_matrix * height;
                let span = top..rows.min(top + height);
                let own =
                    stacks.map(|stack| *stack.get(block / per_matrix).row_block(span.clone()));
                let mut sheets = own;
                for (place, k) in (0..N).filter(|&k| !is_direct[k]).enumerate() {
                    sheets[k] = *Batch::of(stages.view())?.get(place).row_block(0..span.len());
                    if k < N - 1 {
                        convert_sheet(isa, own[k], sheets[k]);
                    }
                }
                kernel(Block { sheets, spare, totals: &mut totals });
                if !is_direct[N - 1] {
                    convert_sheet(isa, sheets[N - 1], own[N - 1]);
                }
            }
            Ok(totals)
        };
        let results: Vec<OnceLock<Result<Vec<f64>>>> =
            (0..blocks.div_ceil(per_task)).map(|_| OnceLock::new()).collect();
        // Kernels pass over each row several times.
        let bytes = (stacks[0].count() * rows * len).saturating_mul(3 * N * dtype.size());
        threads::for_each(results.len(), bytes, &|k| _ = results[k].set(task(k)));

        let mut sets = (0..self.totals).map(|_| zeroed(len)).collect::<Result<Vec<Vec<f64>>>>()?;
        for result in results {
            let parts = result.into_inner().expect("every task has run")?;
            for (set, part) in sets.iter_mut().zip(parts.chunks(room)) {
                set.iter_mut().zip(part).for_each(|(total, part)| *total += part);
            }
        }
        Ok(sets)
    }
}
