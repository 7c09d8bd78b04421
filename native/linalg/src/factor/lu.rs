//! LU with row exchanges, by halves, and what follows from it.
//!
//! Pivots are LAPACK's: step `i` exchanged row `i` with the row numbered `pivots[i]`, from one.

use nd4j_array::{DType, Error, Result, zeroed};
use nd4j_kernels::Isa;

use super::{expect_output, working_copy};
use crate::product::Product;
use crate::structured::{Diagonal, Triangle, Triangular, copy_lower, solve};
use crate::{Matrix, Owned};

/// Replaces `a` by both factors. A singular matrix has them too, with a zero on the diagonal.
pub fn lu(isa: Isa, a: Matrix, pivots: Matrix) -> Result<()> {
    pivots.expect("the pivot vector", [a.rows().min(a.columns()), 1], DType::I32)?;
    let (factors, exchanges) = factorised(isa, a)?;
    factors.matrix().copy_to(isa, a);
    let numbers = pivots.column(0).run::<i32>();
    exchanges.iter().enumerate().for_each(|(i, &row)| numbers.set(i, row as i32 + 1));
    Ok(())
}

/// Writes the inverse of `a` to `result`, and refuses a matrix with a zero pivot.
pub fn inverse(isa: Isa, a: Matrix, result: Matrix) -> Result<()> {
    let n = a.expect_square("the matrix")?;
    expect_output(result, "the result", [n, n])?;
    let (factors, exchanges) = factorised(isa, a)?;
    invert(isa, factors.matrix(), &exchanges, result)
}

/// Writes both factors to `result`, and to `origins` the row of `a` that each of its rows came from.
pub fn lu_into(isa: Isa, a: Matrix, result: Matrix, origins: Matrix) -> Result<()> {
    expect_output(result, "the result", a.shape())?;
    origins.expect("the permutation", [a.rows(), 1], origins.dtype())?;
    let (factors, exchanges) = factorised(isa, a)?;
    let mut rows = zeroed::<u64>(a.rows())?;
    rows.iter_mut().zip(0..).for_each(|(origin, i)| *origin = i);
    exchanges.iter().enumerate().for_each(|(i, &other)| rows.swap(i, other));
    factors.matrix().copy_to(isa, result);
    Matrix::of_slice(&mut rows).copy_to(isa, origins);
    Ok(())
}

/// Numbers whose product is the determinant. They are kept apart because it may overflow.
pub fn determinant_factors(isa: Isa, a: Matrix) -> Result<Vec<f64>> {
    a.expect_square("the matrix")?;
    let (factors, exchanges) = factorised(isa, a)?;
    let mut signed = zeroed(exchanges.len())?;
    for (i, &other) in exchanges.iter().enumerate() {
        let pivot = factors.matrix().row(i).run::<f64>().get(i);
        signed[i] = if other == i { pivot } else { -pivot };
    }
    Ok(signed)
}

/// Solves `a * x = b`, and refuses a matrix with a zero pivot.
pub fn solve_general(isa: Isa, a: Matrix, b: Matrix, x: Matrix) -> Result<()> {
    let solution = right_hand_sides(isa, a, b, x)?;
    let (factors, exchanges) = factorised(isa, a)?;
    exchange_rows(solution.matrix(), &exchanges);
    substitute(isa, factors.matrix(), solution.matrix(), x)
}

/// The same where only one triangle of the matrix is read.
pub fn solve_triangular(isa: Isa, a: Triangular, b: Matrix, x: Matrix) -> Result<()> {
    let solution = right_hand_sides(isa, a.matrix, b, x)?;
    let copy = Owned::copy(isa, a.matrix, DType::F64, a.matrix.is_column_major())?;
    if a.diagonal == Diagonal::Stored {
        refuse_singular(copy.matrix())?;
    }
    solve(isa, 1.0, Triangular { matrix: copy.matrix(), ..a }, solution.matrix())?;
    solution.matrix().copy_to(isa, x);
    Ok(())
}

/// Checks a square system, and copies `b`.
fn right_hand_sides(isa: Isa, a: Matrix, b: Matrix, x: Matrix) -> Result<Owned> {
    let shape = [a.expect_square("the matrix")?, b.columns()];
    b.expect("B", shape, b.dtype())?;
    expect_output(x, "the solution", shape)?;
    Owned::copy(isa, b, DType::F64, false)
}

/// Both factors in `f64`, and the row that each step exchanged its own with.
fn factorised(isa: Isa, a: Matrix) -> Result<(Owned, Vec<usize>)> {
    let (factors, mut exchanges) = (working_copy(isa, a)?, zeroed(a.rows().min(a.columns()))?);
    factorise(isa, factors.matrix(), &mut exchanges)?;
    Ok((factors, exchanges))
}

/// Replaces what [`lu`] left by the inverse of the matrix that it was given.
pub fn inverse_from_lu(isa: Isa, a: Matrix, pivots: Matrix) -> Result<()> {
    let n = a.expect_square("the matrix")?;
    pivots.expect("the pivot vector", [n, 1], pivots.dtype())?;
    invert(isa, working_copy(isa, a)?.matrix(), &read_pivots(isa, pivots, n)?, a)
}

/// Writes the `p` for which the matrix that [`lu`] was given is `p * l * u`.
pub fn permutation(isa: Isa, pivots: Matrix, p: Matrix) -> Result<()> {
    let n = p.expect_square("P")?;
    exchanged_identity(n, &read_pivots(isa, pivots, n)?)?.matrix().transposed().copy_to(isa, p);
    Ok(())
}

/// Writes the part of a triangular matrix that fits in `result`, and zeros everywhere else.
pub fn extract_triangle(isa: Isa, a: Triangular, result: Matrix) -> Result<()> {
    let (source, target) = (a.triangle.as_lower(a.matrix), a.triangle.as_lower(result));
    let copy = Owned::zeros(DType::F64, target.shape(), true)?;
    let [rows, columns] = [0, 1].map(|axis| source.shape()[axis].min(target.shape()[axis]));
    copy_lower(isa, source.block(0..rows, 0..columns), copy.matrix());
    for i in (0..rows.min(columns)).filter(|_| a.diagonal == Diagonal::Unit) {
        copy.matrix().row(i).run().set(i, 1.0f64);
    }
    copy.matrix().copy_to(isa, target);
    Ok(())
}

fn read_pivots(isa: Isa, pivots: Matrix, n: usize) -> Result<Vec<usize>> {
    let mut numbers = zeroed::<i64>(pivots.rows())?;
    pivots.copy_to(isa, Matrix::of_slice(&mut numbers));
    let mut rows = zeroed(numbers.len())?;
    for (step, &number) in numbers.iter().enumerate() {
        if step >= n || !(1..=n).contains(&(number as usize)) {
            return Err(Error::argument(format_args!(
                "pivot {step} is {number}, but there are {n} rows"
            )));
        }
        rows[step] = number as usize - 1;
    }
    Ok(rows)
}

fn exchanged_identity(n: usize, exchanges: &[usize]) -> Result<Owned> {
    let mut origins: Vec<usize> = zeroed(n)?;
    origins.iter_mut().enumerate().for_each(|(i, origin)| *origin = i);
    exchanges.iter().enumerate().for_each(|(i, &other)| origins.swap(i, other));
    let result = Owned::zeros(DType::F64, [n, n], false)?;
    origins.iter().enumerate().for_each(|(i, &j)| result.matrix().row(i).run().set(j, 1.0f64));
    Ok(result)
}

fn invert(isa: Isa, factors: Matrix, exchanges: &[usize], result: Matrix) -> Result<()> {
    substitute(isa, factors, exchanged_identity(factors.rows(), exchanges)?.matrix(), result)
}

/// Solves with each factor in turn. `b` is a working copy whose rows are already exchanged.
fn substitute(isa: Isa, factors: Matrix, b: Matrix, result: Matrix) -> Result<()> {
    refuse_singular(factors)?;
    let upper =
        Triangular { matrix: factors, triangle: Triangle::Upper, diagonal: Diagonal::Stored };
    solve(isa, 1.0, unit_lower(factors), b)?;
    solve(isa, 1.0, upper, b)?;
    b.copy_to(isa, result);
    Ok(())
}

fn refuse_singular(factor: Matrix) -> Result<()> {
    match (0..factor.rows()).find(|&i| factor.row(i).run::<f64>().get(i) == 0.0) {
        Some(step) => {
            Err(Error::argument(format_args!("the {factor} matrix is singular: pivot {step} is 0")))
        }
        None => Ok(()),
    }
}

fn unit_lower(matrix: Matrix) -> Triangular {
    Triangular { matrix, triangle: Triangle::Lower, diagonal: Diagonal::Unit }
}

/// Takes one step for each of `exchanges`, which it fills with rows numbered from zero.
fn factorise(isa: Isa, a: Matrix, exchanges: &mut [usize]) -> Result<()> {
    let half = exchanges.len() / 2;
    if half == 0 {
        exchanges.iter_mut().for_each(|row| *row = eliminate_first_column(a));
        return Ok(());
    }
    let ([left, right], (early, late)) = (a.split_columns(half), exchanges.split_at_mut(half));
    let [[leading, beside], [below, rest]] = a.quarters(half);
    factorise(isa, left, early)?;
    exchange_rows(right, early);
    solve(isa, 1.0, unit_lower(leading), beside)?;
    Product { alpha: -1.0, a: below, b: beside, beta: 1.0, c: rest }.run(isa)?;
    factorise(isa, rest, late)?;
    exchange_rows(below, late);
    late.iter_mut().for_each(|row| *row += half);
    Ok(())
}

/// The only step for a single row or column. Says where the pivot was.
fn eliminate_first_column(a: Matrix) -> usize {
    let column = a.column(0).run::<f64>();
    let larger = |best: (usize, f64), i| match column.get(i).abs() {
        magnitude if magnitude > best.1 => (i, magnitude),
        _ => best,
    };
    let (row, _) = (0..column.len()).fold((0, 0.0), larger);
    exchange_rows(a, &[row]);
    let pivot = column.get(0);
    if pivot != 0.0 {
        (1..column.len()).for_each(|i| column.set(i, column.get(i) / pivot));
    }
    row
}

fn exchange_rows(a: Matrix, exchanges: &[usize]) {
    for column in (0..a.columns()).map(|j| a.column(j).run::<f64>()) {
        for (i, &other) in exchanges.iter().enumerate() {
            let value = column.get(i);
            column.set(i, column.get(other));
            column.set(other, value);
        }
    }
}
