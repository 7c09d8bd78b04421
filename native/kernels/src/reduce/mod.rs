//! Reductions and running totals along any axes of any views.
//!
//! - `plan` cuts the operands into panels: rectangles of outputs by terms, with loops by `side`.
//! - `stage` converts a panel that a kernel cannot read where it lies.
//! - A `kernel` folds a panel into [`Totals`]. Those in `formulas` are written once for the vector
//!   loops in `lanes`; those in `exact` take a line at a time.
//! - `driver` shares panels between threads, and writes the results.
//!
//! Sums run in `f64` whatever the input. The order of their terms depends on lengths, strides and
//! the instruction set alone.

mod axes;
mod driver;
mod exact;
mod formulas;
mod grid;
mod kernel;
mod lanes;
mod plan;
mod scan;
mod side;
mod stage;
mod totals;
mod vectors;

pub use axes::AxisSet;
pub use driver::Reduction;
pub use kernel::{Fold, Order};
pub use scan::{Running, scan};
pub use stage::Test;
pub use totals::Totals;
