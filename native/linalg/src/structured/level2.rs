//! Structured matrices and vectors, one stored column after another.
//!
//! Vectors are copied in first and out last, which settles their strides, types and overlaps.

use nd4j_array::{DType, Result, Run, zeroed};
use nd4j_kernels::convert::{Cast, convert_line};
use nd4j_kernels::{Float, Isa};

use super::column::{Column, axpy};
use super::{Diagonal, Stored};
use crate::Matrix;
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
        let (mut result, mut sums) = (read::<F>(isa, y, "y", m, a.dtype())?, zeroed::<F>(m)?);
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
                let as_row = column.dot_and_add(x, sums);
                sums.set(j, sums.get(j) + as_row + column.diagonal(Diagonal::Stored) * x.get(j));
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
        let (_, line) = a.line(j);
        if !Column::<F>::is_usable(line) {
            convert_line(isa, values.into(), line);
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
    let mut values = zeroed(len)?;
    vector.copy_to(isa, Matrix::of_slice(&mut values));
    Ok(values)
}
