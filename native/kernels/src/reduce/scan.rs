//! Running sums and products.

use nd4j_array::{DType, Run, Scalar, TASK_LEN, View};

use super::AxisSet;
use super::grid::{Grid, OUTPUTS, TERMS, convert_grid};
use super::plan::{Plan, Terms};
use super::stage::Stage;
use crate::{Isa, threads};

/// What a scan keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Running {
    /// The sum so far.
    Sum,
    /// The product so far.
    Product,
}

/// Sets each element of `z` to the total of the elements of `x` up to it, in row-major order over
/// `axes`. An `exclusive` total stops one short. Totals are kept in `f64`, or wrap in 64 bits if
/// `z` holds integers.
///
/// The views have one shape. Results are unspecified if `z` repeats slots or partly overlaps `x`.
pub fn scan(isa: Isa, running: Running, exclusive: bool, [x, z]: [&View; 2], axes: AxisSet) {
    if x.is_empty() {
        return;
    }
    // A scan writes its second operand, and has no results besides.
    let mut unused = 0u8;
    let results = Run::repeat(&mut unused, axes.others().count(x));
    let plan = Plan::new([x, z], axes, results.into(), Terms::RowMajor);
    let scan = Scan { isa, plan: &plan, exclusive };
    match (running, z.dtype().is_floating()) {
        (Running::Sum, true) => scan.run(0.0, |a: f64, b| a + b),
        (Running::Product, true) => scan.run(1.0, |a: f64, b| a * b),
        (Running::Sum, false) => scan.run(0, i64::wrapping_add),
        (Running::Product, false) => scan.run(1, i64::wrapping_mul),
    }
}

struct Scan<'a> {
    isa: Isa,
    plan: &'a Plan<'a>,
    exclusive: bool,
}

impl Scan<'_> {
    fn run<T: Scalar>(&self, identity: T, combine: impl Fn(T, T) -> T + Sync) {
        let plan = self.plan;
        let task_tiles = TASK_LEN.div_ceil(plan.tile_width() * plan.terms());
        let [x, z, _] = plan.dtypes().map(DType::size);
        let bytes = plan.len().saturating_mul(x + z);
        threads::for_each(plan.tiles().div_ceil(task_tiles), bytes, &|task| {
            let (mut stage, mut totals) = (Stage::new(), vec![identity; plan.tile_width()]);
            for index in task * task_tiles..plan.tiles().min((task + 1) * task_tiles) {
                let tile = plan.tile(index);
                totals.fill(identity);
                for panel in (0..plan.panels()).map(|index| tile.panel(index)) {
                    for part in Stage::parts(&panel) {
                        let copy = stage.copy(self.isa, &part, part.x, T::DTYPE);
                        self.in_place(copy, part.inner, &mut totals[part.output..], &combine);
                        convert_grid(self.isa, copy, part.y);
                    }
                }
            }
        });
    }

    fn in_place<T: Scalar>(
        &self,
        grid: Grid,
        inner: usize,
        totals: &mut [T],
        combine: impl Fn(T, T) -> T,
    ) {
        let [outputs, terms] = grid.lens();
        let advance = |total: &mut T, term: T| {
            let before = std::mem::replace(total, combine(*total, term));
            if self.exclusive { before } else { *total }
        };
        if inner == TERMS {
            for (output, slot) in totals[..outputs].iter_mut().enumerate() {
                let (line, mut total) = (grid.line(TERMS, output).run::<T>(), *slot);
                (0..line.len()).for_each(|i| line.set(i, advance(&mut total, line.get(i))));
                *slot = total;
            }
        } else {
            for line in (0..terms).map(|term| grid.line(OUTPUTS, term).run::<T>()) {
                for (i, total) in totals[..line.len()].iter_mut().enumerate() {
                    line.set(i, advance(total, line.get(i)));
                }
            }
        }
    }
}
