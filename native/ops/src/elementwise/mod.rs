//! Ops that compute each element from the same position of their inputs.
//!
//! One engine serves every formula of `nd4j-formulas`. `align` gives the inputs the output's shape
//! and settles overlap, `Lockstep` cuts the three into sheets, and `plan` picks the type to compute
//! in and feeds each sheet to the kernel, converting block by block where it must.

mod named;
mod plan;
mod select;
mod softmax;

pub(crate) use named::NAMED;
use nd4j_array::{Error, Line, Result, Run, TASK_LEN, View, with_type};
pub use nd4j_formulas::{Formula, find};
use nd4j_kernels::convert::Cast;
use nd4j_kernels::{Isa, traverse};
pub use select::{Test, Tested, mark, select};
pub use softmax::softmax;

use self::plan::Plan;
pub use crate::align::Pairing;
use crate::{Number, align, offload};

/// The formula of this name, which is looked up once.
#[macro_export]
macro_rules! formula {
    ($name:literal) => {{
        static FOUND: std::sync::LazyLock<&$crate::elementwise::Formula> =
            std::sync::LazyLock::new(|| $crate::elementwise::find($name).expect($name));
        *FOUND
    }};
}

/// A formula with its parameters.
#[derive(Clone, Copy)]
pub struct Op {
    /// What to compute.
    pub formula: &'static Formula,
    /// Whether the formula gets y first, as for `rsub`.
    pub reversed: bool,
    /// The formula's constants.
    pub constants: [f64; 2],
}

impl From<&'static Formula> for Op {
    fn from(formula: &'static Formula) -> Self {
        Self { formula, reversed: false, constants: [0.0; 2] }
    }
}

/// z = op(x, y). A formula of one input is given it twice.
pub fn apply(isa: Isa, op: Op, x: &View, y: &View, pairing: Pairing, z: &View) -> Result<()> {
    let plan = Plan::new(isa, op, x.dtype(), y.dtype(), z.dtype());
    run(&plan, x, y, pairing, z)
}

fn run(plan: &Plan, x: &View, y: &View, pairing: Pairing, z: &View) -> Result<()> {
    if plan.may_misread([x.dtype(), y.dtype()]) && needs_unsigned(x, y)? {
        return run(&plan.unsigned(), x, y, pairing, z);
    }
    if plan.divides_integers() && !z.is_empty() && any(plan.arranged(x, y)[1], |n| n == 0)? {
        return Err(Error::division_by_zero());
    }
    align::for_each(plan.isa, || plan.work(), [x, y], pairing, z, &|sheets| plan.run_sheets(sheets))
}

/// [`apply`] for lines of one length, which spares short ones all planning.
#[inline]
pub fn apply_to_lines(isa: Isa, op: Op, [x, y, z]: [Line; 3]) -> Result<()> {
    run_lines(&Plan::new(isa, op, x.dtype(), y.dtype(), z.dtype()), [x, y, z])
}

#[inline(always)]
fn run_lines(plan: &Plan, [x, y, z]: [Line; 3]) -> Result<()> {
    let is_plain = z.len() <= TASK_LEN && !plan.divides_integers() && !offload::is_active();
    if is_plain && !plan.may_misread([x.dtype(), y.dtype()]) && z.may_replace(x) && z.may_replace(y)
    {
        plan.run([x, y, z]);
        return Ok(());
    }
    run(plan, &x.into(), &y.into(), Pairing::Broadcast, &z.into())
}

/// z = op(x, value). The value takes the array's type, unless that is an integer type which
/// cannot hold it: half of an INT32 3 is not computed as 3 × 0.
pub fn apply_with_number(isa: Isa, op: Op, x: &View, value: Number, z: &View) -> Result<()> {
    let mut slot = 0;
    let (plan, y) = Plan::with_number(isa, op, x.dtype(), value, z.dtype(), &mut slot);
    run(&plan, x, &y.into(), Pairing::RowMajor, z)
}

/// [`apply_with_number`] for lines of one length.
#[inline]
pub fn apply_to_lines_with_number(isa: Isa, op: Op, x: Line, value: Number, z: Line) -> Result<()> {
    let mut slot = 0;
    let (plan, y) = Plan::with_number(isa, op, x.dtype(), value, z.dtype(), &mut slot);
    run_lines(&plan, [x, y.repeat_first(z.len()), z])
}

/// Whether a UINT64 input is beyond INT64. The other must then have no negative value.
fn needs_unsigned(x: &View, y: &View) -> Result<bool> {
    let has_top_bit = |unsigned: bool| -> Result<bool> {
        let mut inputs = [x, y].into_iter().filter(|view| view.dtype().is_unsigned() == unsigned);
        inputs.try_fold(false, |found, view| Ok(found || any(view, |n| n < 0)?))
    };
    let is_beyond = has_top_bit(true)?;
    if is_beyond && has_top_bit(false)? {
        return Err(Error::argument(
            "no integer type holds both a UINT64 of 2^63 or more and a negative number",
        ));
    }
    Ok(is_beyond)
}

/// Whether an integer passes a test, as INT64.
fn any(integers: &View, test: impl Fn(i64) -> bool + Sync) -> Result<bool> {
    offload::on_host("integer arithmetic", &[integers], &[], || {
        Ok(with_type!(integers.dtype(), T => {
            let in_run = |run: Run<T>, _: Run<T>| {
                let distinct = if run.stride() == 0 { run.len().min(1) } else { run.len() };
                (0..distinct).fold(false, |found, i| found | test(run.get(i).cast()))
            };
            traverse::reduce(integers.elements(), integers.elements(), in_run, |a, b| a | b)
        }))
    })
}
