//! Applies a row of the table to arrays.

use nd4j_array::{Bool, DType, Dims, Error, Line, Overlap, Result, Run, Scratch, View, bf16, f16};
use nd4j_kernels::Isa;
use nd4j_kernels::convert::Cast;
use nd4j_kernels::reduce::{AxisSet, Fold, Order, Reduction};

use super::Op;
use super::pairs::{beside, in_rows};
use super::table::Input;
use crate::compare::mark_differences;
use crate::custom::view_of;
use crate::offload::{self, Work};
use crate::{Arranged, Condition, assign};

/// A reduction with its arguments. Its results are converted to the type of the output, which may
/// have any shape of the right length, and may overlap the inputs.
#[derive(Clone, Copy, Debug)]
pub struct Reducer {
    /// The instruction set to run on.
    pub isa: Isa,
    /// Which reduction.
    pub op: Op,
    /// The axes that are folded.
    pub axes: AxisSet,
    /// The mode and the value of the condition, if the op takes one.
    pub condition: (i64, f64),
    /// How far apart values may be and still be equal, if the op compares them.
    pub tolerance: f64,
}

impl Reducer {
    /// With no condition and no tolerance.
    #[inline]
    pub fn new(isa: Isa, op: Op, axes: AxisSet) -> Self {
        Self { isa, op, axes, condition: (-1, 0.0), tolerance: 0.0 }
    }

    /// Reduces one array.
    pub fn of(&self, x: &View, z: &View) -> Result<()> {
        self.conforming([x, x], z)
    }

    /// Reduces all of one array to a number, which is not rounded to the array's type.
    pub fn total(isa: Isa, op: Op, x: &View) -> Result<f64> {
        let mut result = [0.0];
        Self::new(isa, op, AxisSet::ALL).of(x, &view_of(&mut result))?;
        Ok(result[0])
    }

    /// Reduces one array into memory that it does not overlap.
    #[inline]
    pub fn to_line(&self, x: &View, z: Line) -> Result<()> {
        self.check_length(x, z.len())?;
        self.write([x, x], z)
    }

    /// Reduces two arrays. `y` has the elements of `x`, or those of one of its tensors.
    pub fn of_pair(&self, x: &View, y: &View, z: &View) -> Result<()> {
        let common = self.common_type(x, y);
        let x = Arranged::converted(self.isa, x, common.unwrap_or(x.dtype()))?;
        let y = Arranged::converted(self.isa, y, common.unwrap_or(y.dtype()))?;
        let (x, y) = (x.view(), beside(self.isa, y.view(), x.view(), self.axes)?);
        let y = y.view().broadcast_to(&x.shape()).expect("each length is that of x, or one");
        self.conforming([x, &y], z)
    }

    /// Reduces each tensor of `x` with each tensor of `y`, into a matrix.
    pub fn of_all_pairs(&self, x: &View, y: &View, z: &View) -> Result<()> {
        let counts = |view| [self.axes.others().count(view), self.axes.count(view)];
        let ([rows, len], [columns, other_len]) = (counts(x), counts(y));
        if len != other_len || rows.checked_mul(columns) != Some(z.len()) {
            let (x, y, z) = (x.shape(), y.shape(), z.shape());
            return Err(Error::argument(format_args!(
                "shapes {x:?} and {y:?} have {rows} tensors of {len} elements and {columns} of \
                 {other_len}, which do not pair into {z:?}"
            )));
        }
        let common = self.common_type(x, y);
        let x = in_rows(self.isa, x, self.axes, common.unwrap_or(x.dtype()))?;
        let y = in_rows(self.isa, y, self.axes, common.unwrap_or(y.dtype()))?;
        let (x, y) = (x.view().repeated(1, columns), y.view().repeated(0, rows));
        Self { axes: AxisSet(1 << 2), ..*self }.conforming([&x, &y], z)
    }

    /// The result for all of two lines of one floating type and one length, rounded to that type. A
    /// reduction of one array is given it twice.
    #[inline]
    pub fn of_lines(&self, x: Line, y: Line) -> Result<f64> {
        let (dtype, mut result) = (x.dtype(), [0.0]);
        if x.is_empty()
            || !dtype.is_floating()
            || !matches!(self.op.row().input, Input::One | Input::Two)
        {
            return Err(Error::argument("it needs floating elements, and can take no arguments"));
        }
        self.reduction(dtype).run_lines(self.isa, [x, y], Run::of(&mut result).into());
        Ok(match dtype {
            DType::F32 => result[0].cast::<f32>().cast(),
            DType::F16 => result[0].cast::<f16>().cast(),
            DType::Bf16 => result[0].cast::<bf16>().cast(),
            _ => result[0],
        })
    }

    /// The type to which both operands must be brought, if any. Only a comparison needs one.
    fn common_type(&self, x: &View, y: &View) -> Option<DType> {
        let mixed = self.op.row().input == Input::Differences && x.dtype() != y.dtype();
        let floating = x.dtype().is_floating() || y.dtype().is_floating();
        mixed.then_some(if floating { DType::F64 } else { DType::I64 })
    }

    #[inline]
    fn check_length(&self, x: &View, len: usize) -> Result<()> {
        #[cold]
        fn misfit(x: &View, kept: AxisSet, len: usize) -> Error {
            let (from, to): (_, Dims) = (x.shape(), kept.lengths(x).collect());
            Error::argument(format_args!("shape {from:?} reduces to {to:?}, not to {len} elements"))
        }
        let kept = self.axes.others();
        if kept.count(x) == len { Ok(()) } else { Err(misfit(x, kept, len)) }
    }

    fn conforming(&self, operands: [&View; 2], z: &View) -> Result<()> {
        self.check_length(operands[0], z.len())?;
        let apart = operands.iter().all(|operand| operand.overlap(z) == Overlap::None);
        match z.as_line() {
            Some(line) if apart && line.stride() != 0 => self.write(operands, line),
            _ => {
                let results = Scratch::new(z.dtype(), &z.shape())?;
                self.write(operands, results.view().as_line().expect("scratch is dense"))?;
                assign(self.isa, results.view(), z)
            }
        }
    }

    #[inline]
    fn reduction(&self, result: DType) -> Reduction<'static> {
        let row = self.op.row();
        if row.fold == Fold::Product && !result.is_floating() {
            return Reduction { fold: Fold::WrappingProduct, test: None, finish: None };
        }
        Reduction { fold: row.fold, test: None, finish: row.finish }
    }

    /// The test that turns elements of this type into terms, if the op has one.
    #[inline]
    fn condition(&self, dtype: DType) -> Result<Option<Condition>> {
        let (mode, value) = match self.op.row().input {
            Input::Matches => self.condition,
            Input::Meets(mode) => (mode, 0.0),
            _ => return Ok(None),
        };
        Condition::new(mode, value, self.tolerance, dtype).map(Some)
    }

    #[inline]
    fn write(&self, operands: [&View; 2], z: Line) -> Result<()> {
        if offload::is_active() {
            return self.offer(operands, z);
        }
        let (Self { isa, axes, tolerance, .. }, dtype) = (*self, operands[0].dtype());
        let reduction = self.reduction(z.dtype());
        if operands[0].is_empty() {
            return self.write_for_no_terms(operands[0], z);
        } else if self.op.row().input == Input::Differences {
            let test =
                |x: Line, y: Line, flags: &mut [Bool]| mark_differences(x, y, tolerance, flags);
            Reduction { test: Some(&test), ..reduction }.run(isa, operands, axes, z);
        } else if let Some(condition) = self.condition(dtype)? {
            let test = |x: Line, _: Line, flags: &mut [Bool]| condition.mark(isa, x, flags);
            Reduction { test: Some(&test), ..reduction }.run(isa, operands, axes, z);
        } else {
            reduction.run(isa, operands, axes, z);
        }
        Ok(())
    }

    #[cold]
    fn offer(&self, operands: [&View; 2], z: Line) -> Result<()> {
        let Self { op, axes, tolerance, .. } = *self;
        let condition = self.condition(operands[0].dtype())?;
        let work = Work::Reduce { op, axes, condition, tolerance };
        offload::run(work, &operands, &[&z.into()], || self.write(operands, z))
    }

    #[cold]
    fn write_for_no_terms(&self, x: &View, z: Line) -> Result<()> {
        if z.is_empty() {
            return Ok(());
        }
        let undefined = match self.op.row().fold {
            Fold::Position(_) => true,
            Fold::Extreme(order) => order != Order::GreatestMagnitude && !z.dtype().is_floating(),
            _ => false,
        };
        if undefined {
            let shape = x.shape();
            return Err(Error::argument(format_args!(
                "a reduced axis of shape {shape:?} is empty"
            )));
        }
        self.reduction(z.dtype()).of_nothing(self.isa, x.dtype(), z);
        Ok(())
    }
}
