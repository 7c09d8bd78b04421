//! Structured matrices and vectors, column by column in `f64`.
//!
//! Vectors are copied in first and out last, which settles their strides, types and overlaps.

use std::ops::Range;

use nd4j_array::{DType, Result, Run};
use nd4j_kernels::convert::convert_line;
use nd4j_kernels::{Isa, level1};

use super::{Diagonal, Stored};
use crate::Matrix;
use crate::owned::zeros;

/// `y = alpha * a * x + beta * y`.
pub fn band_multiply(
    isa: Isa,
    alpha: f64,
    a: Stored,
    x: Matrix,
    beta: f64,
    y: Matrix,
) -> Result<()> {
    accumulate(isa, alpha, a, x, beta, y, |mut column, x, sums| {
        let all = column.rows.clone();
        column.apply(a.transposed, all, x, sums)
    })
}

/// The same, where `a` is one triangle of a symmetric matrix.
pub fn symmetric_multiply(
    isa: Isa,
    alpha: f64,
    a: Stored,
    x: Matrix,
    beta: f64,
    y: Matrix,
) -> Result<()> {
    accumulate(isa, alpha, a, x, beta, y, |mut column, x, sums| {
        column.apply(false, column.rows.clone(), x, sums)?;
        column.apply(true, column.off_diagonal(), x, sums)
    })
}

/// `x = a * x` for a triangular `a`.
pub fn transform_vector(isa: Isa, a: Stored, diagonal: Diagonal, x: Matrix) -> Result<()> {
    accumulate(isa, 1.0, a, x, 0.0, x, |mut column, x, sums| {
        sums[column.index] += column.diagonal(diagonal) * x[column.index];
        column.apply(a.transposed, column.off_diagonal(), x, sums)
    })
}

/// Solves `a * z = x` for a triangular `a`, and leaves `z` in `x`.
pub fn solve_vector(isa: Isa, a: Stored, diagonal: Diagonal, x: Matrix) -> Result<()> {
    let n = a.lines();
    let (mut z, mut buffer) = (read(isa, x, "x", n, a.dtype())?, zeros(n)?);
    let backwards = a.is_stored_upper() != a.transposed;
    for j in (0..n).map(|step| if backwards { n - 1 - step } else { step }) {
        let mut column = Column::load(isa, a, j, &mut buffer);
        let others = column.off_diagonal();
        if a.transposed {
            z[j] = (z[j] - column.dot(others, &mut z)) / column.diagonal(diagonal);
        } else {
            z[j] /= column.diagonal(diagonal);
            column.add_to(others, -z[j], &mut z)?;
        }
    }
    Matrix::of_slice(&mut z).copy_to(isa, x);
    Ok(())
}

/// Adds `alpha * x * x'` to a triangle of a symmetric matrix, or else `alpha * (x * y' + y * x')`.
pub fn rank_update(isa: Isa, alpha: f64, x: Matrix, y: Option<Matrix>, a: Stored) -> Result<()> {
    let n = a.lines();
    let (mut x, mut buffer) = (read(isa, x, "x", n, a.dtype())?, zeros(n)?);
    let mut y = y.map(|y| read(isa, y, "y", n, a.dtype())).transpose()?;
    for j in (0..n).filter(|_| alpha != 0.0) {
        let Column { rows, values, .. } = Column::load(isa, a, j, &mut buffer);
        let x_factor = alpha * y.as_ref().unwrap_or(&x)[j];
        axpy(isa, x_factor, &mut x[rows.clone()], values)?;
        if let Some(y) = &mut y {
            axpy(isa, alpha * x[j], &mut y[rows], values)?;
        }
        convert_line(isa, Run::of(values).into(), a.line(j).1);
    }
    Ok(())
}

/// `y = alpha * sums + beta * y`, where `add` adds the share of each stored column to the sums.
fn accumulate(
    isa: Isa,
    alpha: f64,
    a: Stored,
    x: Matrix,
    beta: f64,
    y: Matrix,
    add: impl Fn(Column, &mut [f64], &mut [f64]) -> Result<()>,
) -> Result<()> {
    let [m, n] = a.shape();
    let (mut x, mut result) = (read(isa, x, "x", n, a.dtype())?, read(isa, y, "y", m, a.dtype())?);
    let (mut sums, mut buffer) = (zeros(m)?, zeros(m.max(n))?);
    for j in (0..a.lines()).filter(|_| alpha != 0.0) {
        add(Column::load(isa, a, j, &mut buffer), &mut x, &mut sums)?;
    }
    for (value, sum) in result.iter_mut().zip(sums) {
        *value = if beta == 0.0 { alpha * sum } else { alpha * sum + beta * *value };
    }
    Matrix::of_slice(&mut result).copy_to(isa, y);
    Ok(())
}

fn read(isa: Isa, vector: Matrix, name: &str, len: usize, dtype: DType) -> Result<Vec<f64>> {
    vector.expect(name, [len, 1], dtype)?;
    let mut values = zeros(len)?;
    vector.copy_to(isa, Matrix::of_slice(&mut values));
    Ok(values)
}

fn axpy(isa: Isa, factor: f64, x: &mut [f64], y: &mut [f64]) -> Result<()> {
    level1::axpy(isa, factor, Run::of(x).into(), Run::of(y).into())
}

/// The part of a stored column that is in the band.
struct Column<'a> {
    isa: Isa,
    index: usize,
    rows: Range<usize>,
    values: &'a mut [f64],
}

impl<'a> Column<'a> {
    fn load(isa: Isa, a: Stored, index: usize, buffer: &'a mut [f64]) -> Self {
        let (rows, line) = a.line(index);
        let values = &mut buffer[..rows.len()];
        convert_line(isa, line, Run::of(values).into());
        Self { isa, index, rows, values }
    }

    /// In a triangle, the diagonal is at one end of the column.
    fn off_diagonal(&self) -> Range<usize> {
        let Range { start, end } = self.rows;
        if start == self.index { start + 1..end } else { start..end - 1 }
    }

    fn diagonal(&self, kind: Diagonal) -> f64 {
        if kind == Diagonal::Unit { 1.0 } else { self.values[self.index - self.rows.start] }
    }

    fn part(&mut self, rows: &Range<usize>) -> &mut [f64] {
        &mut self.values[rows.start - self.rows.start..][..rows.len()]
    }

    fn dot(&mut self, rows: Range<usize>, x: &mut [f64]) -> f64 {
        level1::dot(self.isa, Run::of(self.part(&rows)).into(), Run::of(&mut x[rows]).into())
    }

    fn add_to(&mut self, rows: Range<usize>, factor: f64, y: &mut [f64]) -> Result<()> {
        axpy(self.isa, factor, self.part(&rows), &mut y[rows])
    }

    /// Adds to `sums` what these rows give in a product with `x`, as a column or else as a row.
    fn apply(
        &mut self,
        as_row: bool,
        rows: Range<usize>,
        x: &mut [f64],
        sums: &mut [f64],
    ) -> Result<()> {
        if !as_row {
            return self.add_to(rows, x[self.index], sums);
        }
        sums[self.index] += self.dot(rows, x);
        Ok(())
    }
}
