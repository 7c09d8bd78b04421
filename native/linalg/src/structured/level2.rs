//! Structured matrices and vectors, as Level 1 calls on one stored column after another.
//!
//! Vectors are copied in first and out last, which settles their strides, types and overlaps.

use std::ops::Range;

use nd4j_array::{DType, Result, Run};
use nd4j_kernels::convert::{Cast, convert_line};
use nd4j_kernels::{Float, Isa, level1};

use super::{Diagonal, Stored};
use crate::Matrix;
use crate::owned::zeros;
use crate::product::{summed_as, with_float};

/// What the stored elements stand for.
#[derive(Clone, Copy, Debug)]
pub enum Structure {
    /// Themselves, with zeros outside the band.
    General,
    /// One triangle of a symmetric matrix.
    Symmetric,
    /// A triangular matrix.
    Triangular(Diagonal),
}

/// `y = alpha * a * x + beta * y`.
pub fn multiply_vector(
    isa: Isa,
    alpha: f64,
    (a, structure): (Stored, Structure),
    x: Matrix,
    beta: f64,
    y: Matrix,
) -> Result<()> {
    let [m, n] = a.shape();
    with_float!(summed_as(a.dtype()), F => {
        let mut x = read::<F>(isa, x, "x", n, a.dtype())?;
        let (mut result, mut sums) = (read::<F>(isa, y, "y", m, a.dtype())?, zeros::<F>(m)?);
        if alpha != 0.0 {
            add_product(isa, a, structure, Run::of(&mut x), Run::of(&mut sums))?;
        }
        let (alpha, beta): (F, F) = (alpha.cast(), beta.cast());
        for (value, sum) in result.iter_mut().zip(sums) {
            *value = if beta == 0.0 { alpha * sum } else { alpha * sum + beta * *value };
        }
        Matrix::of_slice(&mut result).copy_to(isa, y);
    });
    Ok(())
}

fn add_product<F: Float>(
    isa: Isa,
    a: Stored,
    structure: Structure,
    x: Run<F>,
    sums: Run<F>,
) -> Result<()> {
    let mut buffer = Column::buffer(a)?;
    for j in 0..a.lines() {
        let column = Column::load(isa, a, j, &mut buffer);
        let add = |as_row, rows| match as_row {
            true => {
                sums.set(j, sums.get(j) + column.dot(rows, x));
                Ok(())
            }
            false => column.add_to(rows, x.get(j), sums),
        };
        match structure {
            Structure::General => add(a.transposed, column.rows.clone())?,
            Structure::Symmetric => {
                add(true, column.off_diagonal())?;
                add(false, column.rows.clone())?;
            }
            Structure::Triangular(diagonal) => {
                sums.set(j, sums.get(j) + column.diagonal(diagonal) * x.get(j));
                add(a.transposed, column.off_diagonal())?;
            }
        }
    }
    Ok(())
}

/// Solves `a * z = x` for a triangular `a`, and leaves `z` in `x`.
pub fn solve_vector(isa: Isa, a: Stored, diagonal: Diagonal, x: Matrix) -> Result<()> {
    with_float!(summed_as(a.dtype()), F => {
        let mut z = read::<F>(isa, x, "x", a.lines(), a.dtype())?;
        substitute(isa, a, diagonal, Run::of(&mut z))?;
        Matrix::of_slice(&mut z).copy_to(isa, x);
    });
    Ok(())
}

fn substitute<F: Float>(isa: Isa, a: Stored, diagonal: Diagonal, z: Run<F>) -> Result<()> {
    let (n, mut buffer) = (z.len(), Column::buffer(a)?);
    let backwards = a.is_stored_upper() != a.transposed;
    for j in (0..n).map(|step| if backwards { n - 1 - step } else { step }) {
        let column = Column::load(isa, a, j, &mut buffer);
        let (others, pivot) = (column.off_diagonal(), column.diagonal(diagonal));
        if a.transposed {
            z.set(j, (z.get(j) - column.dot(others, z)) / pivot);
        } else {
            z.set(j, z.get(j) / pivot);
            column.add_to(others, -z.get(j), z)?;
        }
    }
    Ok(())
}

/// Adds `alpha * x * x'` to a triangle of a symmetric matrix, or else `alpha * (x * y' + y * x')`.
pub fn rank_update(isa: Isa, alpha: f64, x: Matrix, y: Option<Matrix>, a: Stored) -> Result<()> {
    let (n, dtype) = (a.lines(), a.dtype());
    with_float!(summed_as(dtype), F => {
        let mut x = read::<F>(isa, x, "x", n, dtype)?;
        let mut y = y.map(|y| read::<F>(isa, y, "y", n, dtype)).transpose()?;
        add_outer_products(isa, alpha.cast(), Run::of(&mut x), y.as_deref_mut().map(Run::of), a)
    })
}

fn add_outer_products<F: Float>(
    isa: Isa,
    alpha: F,
    x: Run<F>,
    y: Option<Run<F>>,
    a: Stored,
) -> Result<()> {
    let mut buffer = Column::buffer(a)?;
    for j in (0..a.lines()).filter(|_| alpha != F::zero()) {
        let Column { rows, values, .. } = Column::load(isa, a, j, &mut buffer);
        for (vector, other) in [(x, y.unwrap_or(x))].into_iter().chain(y.map(|y| (y, x))) {
            axpy(isa, alpha * other.get(j), vector.slice(rows.start, rows.len()), values)?;
        }
        if a.dtype() != F::DTYPE {
            convert_line(isa, values.into(), a.line(j).1);
        }
    }
    Ok(())
}

fn read<F: Float>(
    isa: Isa,
    vector: Matrix,
    name: &str,
    len: usize,
    dtype: DType,
) -> Result<Vec<F>> {
    vector.expect(name, [len, 1], dtype)?;
    let mut values = zeros(len)?;
    vector.copy_to(isa, Matrix::of_slice(&mut values));
    Ok(values)
}

/// Not inlined, so that there is one copy of the kernel for each type.
#[inline(never)]
fn axpy<F: Float>(isa: Isa, factor: F, x: Run<F>, y: Run<F>) -> Result<()> {
    level1::axpy(isa, factor, x.into(), y.into())
}

/// The part of a stored column that is in the band: its own slots if they hold `F`, else a copy.
struct Column<'a, F> {
    isa: Isa,
    index: usize,
    rows: Range<usize>,
    values: Run<'a, F>,
}

impl<'a, F: Float> Column<'a, F> {
    fn buffer(a: Stored) -> Result<Vec<F>> {
        let [m, n] = a.shape();
        zeros(if a.dtype() == F::DTYPE { 0 } else { m.max(n) })
    }

    #[inline(always)]
    fn load(isa: Isa, a: Stored<'a>, index: usize, buffer: &'a mut [F]) -> Self {
        let (rows, line) = a.line(index);
        if line.dtype() == F::DTYPE {
            return Self { isa, index, rows, values: line.run() };
        }
        let values = Run::of(&mut buffer[..rows.len()]);
        convert_line(isa, line, values.into());
        Self { isa, index, rows, values }
    }

    /// In a triangle, the diagonal is at one end of the column.
    fn off_diagonal(&self) -> Range<usize> {
        let Range { start, end } = self.rows;
        if start == self.index { start + 1..end } else { start..end - 1 }
    }

    fn diagonal(&self, kind: Diagonal) -> F {
        if kind == Diagonal::Unit {
            F::one()
        } else {
            self.values.get(self.index - self.rows.start)
        }
    }

    fn part(&self, rows: &Range<usize>) -> Run<'a, F> {
        self.values.slice(rows.start - self.rows.start, rows.len())
    }

    #[inline(never)]
    fn dot(&self, rows: Range<usize>, x: Run<F>) -> F {
        level1::dot(self.isa, self.part(&rows).into(), x.slice(rows.start, rows.len()).into())
            .cast()
    }

    #[inline(always)]
    fn add_to(&self, rows: Range<usize>, factor: F, y: Run<F>) -> Result<()> {
        axpy(self.isa, factor, self.part(&rows), y.slice(rows.start, rows.len()))
    }
}
