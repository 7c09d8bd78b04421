//! The walk over time. Examples never meet, so a thread takes some through all their steps alone.

use std::ops::Range;

use nd4j_array::{DType, Dims, Result, Sheet, View};
use nd4j_kernels::{Isa, threads};
use nd4j_linalg::Matrix;
use nd4j_ops::{Number, assign, fill};

use crate::rows::Rows;

/// The most examples in a group: enough to reuse each weight that is loaded. Groups ignore the
/// thread count, since the height of a product may decide the order of its sums.
const GROUP: usize = 18;
/// From this many examples on, the groups come in pairs, which two threads share evenly.
const WORTH_PAIRING: usize = 12;

/// Which axes of a sequence are its time, its examples and its features.
#[derive(Clone, Copy)]
pub struct Format([usize; 3]);

impl Format {
    pub const TNS: Self = Self([0, 1, 2]);
    pub const NTS: Self = Self([1, 0, 2]);
    pub const NST: Self = Self([2, 0, 1]);

    /// A sequence of rank three as [time, batch, feature].
    pub fn time_major<'v>(self, sequence: &View<'v>) -> View<'v> {
        sequence.permuted(&self.0)
    }

    /// The shape in this format of a sequence of [time, batch, feature].
    pub fn shape(self, sizes: [usize; 3]) -> Dims {
        let mut shape = Dims::from_slice(&sizes);
        self.0.into_iter().zip(sizes).for_each(|(axis, len)| shape[axis] = len);
        shape
    }
}

/// One direction of one layer.
#[derive(Clone, Copy)]
pub struct Sweep<'a> {
    pub isa: Isa,
    /// The type that is computed in.
    pub dtype: DType,
    pub steps: usize,
    pub batch: usize,
    pub units: usize,
    /// Whether it starts at the last step.
    pub reversed: bool,
    /// The steps in which each example takes part, if not all.
    pub windows: Option<&'a [Range<usize>]>,
}

/// Some examples at one time.
#[derive(Clone)]
pub struct Step<'s> {
    sweep: &'s Sweep<'s>,
    time: usize,
    examples: Range<usize>,
}

impl Sweep<'_> {
    /// Forwards in time, over whole sequences.
    pub fn new(isa: Isa, dtype: DType, [steps, batch, units]: [usize; 3]) -> Self {
        Self { isa, dtype, steps, batch, units, reversed: false, windows: None }
    }

    /// Room for the states before and after every step, starting from `initial` or from zeros.
    pub fn states(&self, initial: Option<&View>) -> Result<Rows<'static>> {
        let states = Rows::zeros(self.dtype, &[self.steps + 1, self.batch, self.units])?;
        if let Some(initial) = initial {
            let first = states.view().index(0, if self.reversed { self.steps } else { 0 });
            assign(self.isa, initial, &first)?;
            self.clear_absent(&first)?;
        }
        Ok(states)
    }

    /// Those states that each step reads.
    pub fn before<'v>(&self, states: &'v Rows) -> View<'v> {
        states.view().narrow(0, usize::from(self.reversed), self.steps)
    }

    /// Those that it writes.
    pub fn after<'v>(&self, states: &'v Rows) -> View<'v> {
        states.view().narrow(0, usize::from(!self.reversed), self.steps)
    }

    /// The one that is left at the end.
    pub fn last<'v>(&self, states: &'v Rows) -> View<'v> {
        states.view().index(0, if self.reversed { 0 } else { self.steps })
    }

    /// Zeroes what lies outside the windows in an array of [time, batch, feature].
    pub fn clear_padding(&self, array: &View) -> Result<()> {
        for (example, window) in self.windows.unwrap_or_default().iter().enumerate() {
            for padding in [0..window.start, window.end..self.steps] {
                let padding = array.index(1, example).narrow(0, padding.start, padding.len());
                fill(self.isa, Number::Real(0.0), &padding)?;
            }
        }
        Ok(())
    }

    /// Zeroes the state of each example that has no steps.
    pub fn clear_absent(&self, state: &View) -> Result<()> {
        let windows = self.windows.unwrap_or_default().iter().enumerate();
        windows.filter(|(_, window)| window.is_empty()).try_for_each(|(example, _)| {
            fill(self.isa, Number::Real(0.0), &state.index(0, example))
        })
    }

    /// Visits the steps in order. `cost` is what one unit of one step takes, in bytes of memory.
    pub fn run(&self, cost: usize, body: &(dyn Fn(Step) -> Result<()> + Sync)) -> Result<()> {
        self.walk(self.reversed, cost, body)
    }

    /// Visits them in the opposite order, as gradients flow.
    pub fn run_back(&self, cost: usize, body: &(dyn Fn(Step) -> Result<()> + Sync)) -> Result<()> {
        self.walk(!self.reversed, cost, body)
    }

    fn walk(
        &self,
        descending: bool,
        cost: usize,
        body: &(dyn Fn(Step) -> Result<()> + Sync),
    ) -> Result<()> {
        let Self { steps, batch, units, .. } = *self;
        let bytes = [steps, batch, units].into_iter().fold(cost, usize::saturating_mul);
        if bytes == 0 {
            return Ok(());
        }
        let groups =
            batch.div_ceil(GROUP).next_multiple_of(1 + usize::from(batch >= WORTH_PAIRING));
        threads::try_for_each(groups, bytes, &|group| {
            let examples = group * batch / groups..(group + 1) * batch / groups;
            for k in 0..steps {
                let time = if descending { steps - 1 - k } else { k };
                body(Step { sweep: self, time, examples: examples.clone() })?;
            }
            Ok(())
        })
    }
}

impl Step<'_> {
    /// Its rows of an array with one row for each example.
    pub fn of_batch<'m>(&self, matrix: Matrix<'m>) -> Matrix<'m> {
        matrix.row_block(self.examples.clone())
    }

    /// Its rows of an array of [time, batch, feature].
    pub fn of<'m>(&self, matrix: Matrix<'m>) -> Matrix<'m> {
        self.at(self.time, matrix)
    }

    /// The state that it reads and the one that it writes, out of [`Sweep::states`].
    pub fn states<'m>(&self, states: Matrix<'m>) -> [Matrix<'m>; 2] {
        let reversed = self.sweep.reversed;
        [reversed, !reversed].map(|later| self.at(self.time + usize::from(later), states))
    }

    fn at<'m>(&self, time: usize, matrix: Matrix<'m>) -> Matrix<'m> {
        let first = time * self.sweep.batch;
        matrix.row_block(first + self.examples.start..first + self.examples.end)
    }

    /// Cut into stretches of examples that all take part at this time, or all do not.
    pub fn stretches(&self) -> impl Iterator<Item = (Self, bool)> {
        let takes_part =
            |k: usize| self.sweep.windows.is_none_or(|all| all[k].contains(&self.time));
        let mut rest = self.examples.clone();
        std::iter::from_fn(move || {
            let (start, kind) = rest.next().map(|first| (first, takes_part(first)))?;
            rest.start = rest.clone().find(|&k| takes_part(k) != kind).unwrap_or(rest.end);
            Some((Self { examples: start..rest.start, ..*self }, kind))
        })
    }
}

/// The columns of a matrix in `N` equal parts, one for each gate.
pub fn split<const N: usize>(matrix: Matrix) -> [Sheet; N] {
    let width = matrix.columns() / N;
    std::array::from_fn(|k| *matrix.column_block(k * width..(k + 1) * width))
}
