//! Runs a routine on each matrix in the last two axes of an op's inputs.

use nd4j_array::{DType, Dims, Error, Result, Scratch, View};
use nd4j_kernels::Isa;
use nd4j_linalg::{Batch, Matrix};

use crate::assign;
use crate::custom::arguments::floating_input;
use crate::custom::{Call, Output, Plan};

type Routine<'r> = dyn Fn(usize, Matrix, &[Matrix]) -> Result<()> + Sync + 'r;

/// An op's first input, which holds floating matrices.
#[derive(Clone, Copy)]
pub struct Stack<'a> {
    isa: Isa,
    view: &'a View<'a>,
    matrices: Batch<'a, 'a>,
}

impl<'a> Stack<'a> {
    pub fn of(call: &Call<'a>) -> Result<Self> {
        let view = floating_input(call, 0, "the input")?;
        Ok(Self { isa: call.isa, view, matrices: Batch::of(view)? })
    }

    pub fn of_squares(call: &Call<'a>) -> Result<Self> {
        let stack = Self::of(call)?;
        if stack.shape()[0] != stack.shape()[1] {
            let shape = stack.view.shape();
            return Err(Error::argument(format_args!("the matrices of {shape:?} are not square")));
        }
        Ok(stack)
    }

    /// The rows and columns of each matrix.
    pub fn shape(self) -> [usize; 2] {
        self.matrices.shape()
    }

    /// An output like the input, with an array of this shape in place of each matrix.
    pub fn output(self, each: &[usize]) -> Output {
        Output::reshaped(self.view, &[&self.outer(), each].concat())
    }

    /// The right-hand sides in the second input: one matrix for each of these, with as many rows.
    pub fn sides(self, call: &Call<'a>) -> Result<Batch<'a, 'a>> {
        let b = call.input(1)?;
        let (a_shape, b_shape) = (self.view.shape(), b.shape());
        if a_shape.len() != b_shape.len() || !b_shape.starts_with(&a_shape[..a_shape.len() - 1]) {
            return Err(Error::argument(format_args!(
                "matrices {a_shape:?} cannot have right-hand sides {b_shape:?}"
            )));
        }
        Batch::of(b)
    }

    /// `routine` gets the index of a matrix, the matrix, and its part of each output. That part's
    /// first axis gives its rows, and any others its columns. Parts are `f64` or `i64`, and wait in
    /// scratch until all are known, since any matrix may be refused.
    pub fn plan(
        self,
        outputs: Vec<Output>,
        routine: impl Fn(usize, Matrix, &[Matrix]) -> Result<()> + Sync + 'a,
    ) -> Plan<'a> {
        Plan::new(outputs.clone(), move |targets| self.run(&outputs, targets, &routine))
    }

    fn run(self, outputs: &[Output], targets: &[View], routine: &Routine) -> Result<()> {
        let stage = |output: &Output| {
            let each = &output.shape[self.view.rank() - 2..];
            let (rows, others) = each.split_first().unwrap_or((&1, &[]));
            let dtype = if output.dtype.is_floating() { DType::F64 } else { DType::I64 };
            Scratch::new(dtype, &[self.matrices.count(), *rows, others.iter().product()])
        };
        let staged = outputs.iter().map(stage).collect::<Result<Vec<_>>>()?;
        let parts = staged.iter().map(|s| Batch::of(s.view())).collect::<Result<Vec<_>>>()?;
        let [rows, columns] = self.shape();
        let cost = [columns, rows.min(columns), size_of::<f64>()]
            .into_iter()
            .fold(rows, usize::saturating_mul);
        self.matrices.for_each(cost, &|i| {
            routine(
                i,
                self.matrices.get(i),
                &parts.iter().map(|part| part.get(i)).collect::<Vec<_>>(),
            )
        })?;
        staged.iter().zip(targets).try_for_each(|(result, z)| assign(self.isa, result.view(), z))
    }

    fn outer(self) -> Dims {
        self.view.shape()[..self.view.rank() - 2].into()
    }
}
