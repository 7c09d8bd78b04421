//! Updates of tensors that are picked by number. A number that repeats gets each update in turn.

use std::sync::atomic::{AtomicBool, Ordering};

use nd4j_array::{DType, Dims, Error, Line, Overlap, Result, Run, Scalar, View};
use nd4j_kernels::Isa;
use nd4j_kernels::convert::convert_line;

use super::arithmetic::Arithmetic;
use super::lines;
use super::tensors::{Order, Tensors, for_each_pair};
use crate::custom::arguments::{axis_set, check_indices, counted, mismatch, product};
use crate::custom::{Call, Output, outputs, read_integers};
use crate::{Arranged, assign, copied};

/// ND4J's `UpdateOp`, and two more. A reversed one has the update on the left.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Update {
    Add,
    Subtract,
    Multiply,
    Divide,
    ReverseSubtract,
    ReverseDivide,
    Assign,
    Max,
    Min,
}

impl Update {
    fn numbered(number: i64) -> Result<Self> {
        use Update::*;
        [Add, Subtract, Multiply, Divide, ReverseSubtract, ReverseDivide, Assign]
            .get(number as usize)
            .copied()
            .ok_or_else(|| Error::argument(format_args!("there is no update {number}")))
    }
}

/// The table row of an op that updates parts of its first input.
macro_rules! scatter_op {
    ($name:literal, $run:path, $update:expr) => {
        CustomOp {
            name: $name,
            shapes: $crate::custom::like_first_input,
            run: |call, given| $run(call, $update, given),
        }
    };
}
pub(crate) use scatter_op;

/// The inputs are the array, indices into its first axis, and a slice of updates for each.
pub fn slices(call: &Call, update: Update, given: &[View]) -> Result<()> {
    let ([target], source, updates) = (outputs(given)?, call.input(0)?, call.input(2)?);
    let indices = read_integers(call.isa, call.input(1)?)?;
    let axes: Vec<usize> = (source.axis(0)? + 1..source.rank()).collect();
    if !updates.shape().ends_with(&source.shape()[1..]) {
        return Err(mismatch(source, updates));
    }
    Scatter { isa: call.isa, update, axes: &axes, indices: &indices }.run(source, updates, target)
}

/// Like `scatter_upd` with three inputs. With two, which are the array and the updates, the
/// integers are the kind of update, then the counted axes of a tensor, then the counted indices.
pub fn scatter_update(call: &Call, given: &[View]) -> Result<()> {
    if call.inputs.len() > 2 {
        return slices(call, Update::Assign, given);
    }
    let ([target], update) = (outputs(given)?, Update::numbered(call.integer(0)?)?);
    let (axes, rest) = counted(&call.integers[1..])?;
    tensors(call.isa, update, axes, counted(rest)?.0, [call.input(0)?, call.input(1)?, target])
}

/// Changes the output. The inputs are indices and updates; the integers, the kind and the axes.
pub fn along_axes(call: &Call, given: &[View]) -> Result<()> {
    let ([target], update) = (outputs(given)?, Update::numbered(call.integer(0)?)?);
    let indices = read_integers(call.isa, call.input(0)?)?;
    tensors(call.isa, update, &call.integers[1..], &indices, [target, call.input(1)?, target])
}

fn tensors(
    isa: Isa,
    update: Update,
    axes: &[i64],
    indices: &[i64],
    [source, updates, target]: [&View; 3],
) -> Result<()> {
    let updates = Tensors::along(updates, &axis_set(updates, axes)?).whole;
    Scatter { isa, update, axes: &axis_set(source, axes)?, indices }.run(source, &updates, target)
}

pub struct Scatter<'a> {
    pub isa: Isa,
    pub update: Update,
    /// Those that a tensor spans.
    pub axes: &'a [usize],
    pub indices: &'a [i64],
}

impl Scatter<'_> {
    /// Checks that in row-major order, `updates` has a tensor per index. Gives their joint shape.
    pub fn check(&self, source: &View, updates: &View) -> Result<Dims> {
        let (dtype, tensors) = (source.dtype(), Tensors::along(source, self.axes));
        check_indices(self.indices, tensors.count())?;
        let mut shape = tensors.shape();
        shape.insert(0, self.indices.len());
        if product(&shape).ok() != Some(updates.len()) {
            let (found, count, each) = (updates.shape(), shape[0], &shape[1..]);
            return Err(Error::argument(format_args!(
                "updates of shape {found:?} are not {count} tensors of shape {each:?}"
            )));
        }
        if dtype == DType::Bool && self.update != Update::Assign {
            return Err(Error::argument("a BOOL array can only be assigned to"));
        }
        Ok(shape)
    }

    /// Sets `target` to the updated `source`.
    pub fn run(&self, source: &View, updates: &View, target: &View) -> Result<()> {
        Output::like(source).check(target)?;
        let (dtype, shape) = (source.dtype(), self.check(source, updates)?);
        if source.is_empty() {
            return Ok(());
        }

        let is_apart = |view: &View| view.overlap(target) == Overlap::None;
        let updates = Arranged::input_if(self.isa, updates, dtype, &shape, is_apart)?;
        // A division by zero shows only part of the way through, and must change nothing.
        if !dtype.is_floating() && matches!(self.update, Update::Divide | Update::ReverseDivide) {
            let staged = copied(self.isa, source, dtype)?;
            self.apply(updates.view(), staged.view())?;
            return assign(self.isa, staged.view(), target);
        }
        if source.overlap(target) != Overlap::Same {
            assign(self.isa, source, target)?;
        }
        self.apply(updates.view(), target)
    }

    fn apply(&self, updates: &View, target: &View) -> Result<()> {
        let (from, to) = (Tensors::leading(updates.clone(), 1), Tensors::along(target, self.axes));
        let combine = match target.dtype() {
            DType::F64 => combine::<f64>,
            DType::F32 | DType::F16 | DType::Bf16 => combine::<f32>,
            DType::U64 => combine::<u64>,
            _ => combine::<i64>,
        };
        let divided_by_zero = AtomicBool::new(false);
        let pair = |k: usize| [k, self.indices[k] as usize];
        for_each_pair([&from, &to], self.indices.len(), Order::Given, pair, |x, z| {
            if self.update == Update::Assign {
                lines::copy(x, z);
            } else if !combine(self.isa, self.update, x, z) {
                divided_by_zero.store(true, Ordering::Relaxed);
            }
        });
        if divided_by_zero.into_inner() { Err(Error::division_by_zero()) } else { Ok(()) }
    }
}

/// Updates `z` by `x`, computing in `T`. False if an integer was divided by zero.
fn combine<T: Arithmetic>(isa: Isa, update: Update, x: Line, z: Line) -> bool {
    const BLOCK: usize = 64;
    if z.dtype() == T::DTYPE {
        return update_line::<T>(update, x, z);
    }
    let (mut wide_x, mut wide_z) = ([T::default(); BLOCK], [T::default(); BLOCK]);
    (0..z.len()).step_by(BLOCK).all(|at| {
        let len = BLOCK.min(z.len() - at);
        let (wide_x, wide_z) = (Run::of(&mut wide_x[..len]), Run::of(&mut wide_z[..len]));
        convert_line(isa, x.slice(at, len), wide_x.into());
        convert_line(isa, z.slice(at, len), wide_z.into());
        let defined = update_line::<T>(update, wide_x.into(), wide_z.into());
        convert_line(isa, wide_z.into(), z.slice(at, len));
        defined
    })
}

fn update_line<T: Arithmetic>(update: Update, x: Line, z: Line) -> bool {
    match update {
        Update::Add => each(x, z, |a: T, b| Some(a.plus(b))),
        Update::Subtract => each(x, z, |a: T, b| Some(a.minus(b))),
        Update::Multiply => each(x, z, |a: T, b| Some(a.times(b))),
        Update::Divide => each(x, z, T::over),
        Update::ReverseSubtract => each(x, z, |a: T, b| Some(b.minus(a))),
        Update::ReverseDivide => each(x, z, |a: T, b| b.over(a)),
        Update::Assign => each(x, z, |_: T, b| Some(b)),
        Update::Max => each(x, z, |a: T, b| Some(a.greater(b))),
        Update::Min => each(x, z, |a: T, b| Some(a.lesser(b))),
    }
}

/// Sets `z` to `formula(z, x)`, and stops where that has no value.
#[inline(always)]
fn each<T: Scalar>(x: Line, z: Line, formula: impl Fn(T, T) -> Option<T>) -> bool {
    #[inline(always)]
    fn over<T: Scalar>(x: Run<T>, z: Run<T>, formula: impl Fn(T, T) -> Option<T>) -> bool {
        assert_eq!(x.len(), z.len());
        (0..z.len()).all(|i| formula(z.get(i), x.get(i)).map(|value| z.set(i, value)).is_some())
    }
    match lines::is_adjacent(x) && lines::is_adjacent(z) {
        true => over(lines::adjacent(x), lines::adjacent(z), formula),
        false => over(x.run(), z.run(), formula),
    }
}
