//! The general matrix product.
//!
//! - `plan` picks a method and block sizes, and cuts the result into tasks.
//! - `blocked` walks one task's blocks, converting and packing in the thread's `workspace`.
//! - `tiles`, `dots` and `integers` do the arithmetic of one block.
//!
//! Each element is summed in an order that only the whole product's shapes and strides decide, so
//! the result may be cut into tasks in any way.

mod blocked;
mod dots;
mod integers;
mod lanes;
mod panels;
mod plan;
mod tiles;
mod workspace;

use std::ops::Range;

use nd4j_array::{DType, Error, Result, Scratch};
use nd4j_kernels::{Isa, threads};

pub(crate) use self::lanes::{load, store, with_float};
use self::plan::Plan;
use crate::owned::Working;
use crate::{Batch, Matrix};

/// `c = alpha * a * b + beta * c`, for any numeric type.
///
/// HALF and BFLOAT16 are summed in `f32` and rounded once. Integers wrap, and need whole scalars.
pub fn gemm(isa: Isa, alpha: f64, a: Matrix, b: Matrix, beta: f64, c: Matrix) -> Result<()> {
    let product = Product { alpha, a, b, beta, c };
    product.check()?;
    if !(a.may_overlap(*c) || b.may_overlap(*c) || c.repeats_slots()) {
        return product.run(isa);
    }
    let dtype = c.dtype();
    let (a, b) = (Working::input(isa, a, dtype, c)?, Working::input(isa, b, dtype, c)?);
    let c = Working::output(isa, c, dtype)?;
    Product { alpha, a: a.matrix(), b: b.matrix(), beta, c: c.matrix() }.run(isa)?;
    c.write_back(isa);
    Ok(())
}

/// The type in which products of `dtype` are summed.
pub(crate) fn summed_as(dtype: DType) -> DType {
    match dtype {
        DType::F64 => DType::F64,
        _ if dtype.is_floating() => DType::F32,
        _ => DType::I64,
    }
}

/// `c = alpha * a * b + beta * c`, where each element of `c` has a slot that nothing else uses.
#[derive(Clone, Copy)]
pub(crate) struct Product<'a> {
    pub alpha: f64,
    pub a: Matrix<'a>,
    pub b: Matrix<'a>,
    pub beta: f64,
    pub c: Matrix<'a>,
}

impl Product<'_> {
    #[inline(always)]
    pub fn check(&self) -> Result<()> {
        let Self { alpha, a, b, beta, c } = *self;
        let dtype = a.dtype();
        if a.columns() != b.rows() || c.shape() != [a.rows(), b.columns()] {
            Err(Error::argument(format_args!("{a} times {b} does not give {c}")))
        } else if b.dtype() != dtype || c.dtype() != dtype || dtype == DType::Bool {
            let (b, c) = (b.dtype(), c.dtype());
            Err(Error::argument(format_args!("{dtype}, {b} and {c} must be one numeric type")))
        } else if !dtype.is_floating() && (alpha.fract() != 0.0 || beta.fract() != 0.0) {
            Err(Error::argument(format_args!("{dtype} cannot be scaled by {alpha} and {beta}")))
        } else {
            Ok(())
        }
    }

    /// Rows, columns and the number of terms in each sum.
    #[inline(always)]
    fn sizes(&self) -> [usize; 3] {
        [self.c.rows(), self.c.columns(), self.a.columns()]
    }

    /// The bytes that memory would deliver in the time that this takes.
    #[inline(always)]
    pub fn cost(&self) -> usize {
        const TERMS_PER_ELEMENT_MOVED: usize = 16;
        let [m, n, k] = self.sizes();
        let moved = (m * k).saturating_add(k * n).saturating_add(m * n);
        let computed = (m * n).saturating_mul(k) / TERMS_PER_ELEMENT_MOVED;
        moved.max(computed).saturating_mul(self.c.dtype().size())
    }

    #[inline(always)]
    fn transposed(self) -> Self {
        Self { a: self.b.transposed(), b: self.a.transposed(), c: self.c.transposed(), ..self }
    }

    /// Only a block of the result.
    pub fn part(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        let (a, b) = (self.a.row_block(rows.clone()), self.b.column_block(columns.clone()));
        Self { a, b, c: self.c.block(rows, columns), ..self }
    }

    /// Only the terms in `range` of each sum.
    #[inline(always)]
    fn terms(self, range: Range<usize>) -> Self {
        Self { a: self.a.column_block(range.clone()), b: self.b.row_block(range), ..self }
    }

    /// Computes a product whose shapes agree. It fails only for want of memory.
    pub fn run(mut self, isa: Isa) -> Result<()> {
        if self.c.is_empty() {
            return Ok(());
        }
        if self.alpha == 0.0 || self.a.columns() == 0 {
            self = Self { alpha: 0.0, ..self.terms(0..0) };
        }
        if plan::prefers_transposed(&self) {
            self = self.transposed();
        }
        if plan::is_immediate(&self) {
            blocked::multiply_in_place(isa, &self);
            return Ok(());
        }
        if plan::repays_turning(isa, &self) {
            self = self.transposed();
        }
        if let Some(depth) = plan::slab_depth(&self) {
            return self.run_in_slabs(isa, depth);
        }
        self.run_in_blocks(isa);
        Ok(())
    }

    fn run_in_blocks(&self, isa: Isa) {
        let plan = Plan::new(isa, self);
        threads::for_each(plan.tasks(), self.cost(), &|task| {
            let (rows, columns) = plan.task(task);
            blocked::multiply(isa, &plan, &self.part(rows, columns));
        });
    }

    /// Sums slabs of terms apart, and then together. This gives threads work when the result is
    /// small, and keeps the rounding error of very long sums down.
    fn run_in_slabs(&self, isa: Isa, depth: usize) -> Result<()> {
        let ([m, n, k], dtype) = (self.sizes(), summed_as(self.c.dtype()));
        let slabs = k.div_ceil(depth);
        let (sums, ones) =
            (Scratch::new(dtype, &[slabs, m, n])?, Scratch::new(dtype, &[1, slabs])?);
        let by_slab = Batch::of(sums.view())?;
        threads::for_each(slabs, self.cost(), &|slab| {
            let Self { a, b, .. } = self.terms(slab * depth..k.min((slab + 1) * depth));
            Product { alpha: 1.0, a, b, beta: 0.0, c: by_slab.get(slab) }.run_in_blocks(isa);
        });

        let a = Matrix::of(ones.view())?;
        a.fill(isa, 1.0);
        // One product adds up each row of the result, or each column if they are fewer.
        let turn = n < m;
        let by_line = sums.view().permuted(if turn { &[2, 0, 1] } else { &[1, 0, 2] });
        let (by_line, result) = (Batch::of(&by_line)?, self.c.transposed_if(turn));
        for i in 0..result.rows() {
            let (b, c) = (by_line.get(i), result.row_block(i..i + 1));
            Product { alpha: self.alpha, a, b, beta: self.beta, c }.run_in_blocks(isa);
        }
        Ok(())
    }
}
