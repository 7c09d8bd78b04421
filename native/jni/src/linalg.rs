//! `NativeLinalg`: Levels 2 and 3, and LAPACK.

use nd4j_array::{Error, Result, View};
use nd4j_linalg::structured::{self, Diagonal, Storage, Stored, Structure, Triangle, Triangular};
use nd4j_linalg::{Matrix, factor, gemm};
use nd4j_ops::{offload, products};
use smallvec::SmallVec;

use crate::guard::{entry, guard};
use crate::operand::array;
use crate::routines::routines;
use crate::runtime::isa;

routines! {
    /// In the order of `NativeLinalg.Routine`.
    enum Routine {
        Mmul "mmul", Gemm "gemm", Gemv "gemv", Ger "ger",
        Gbmv "gbmv", Symv "symv", Sbmv "sbmv", Spmv "spmv",
        Syr "syr", Spr "spr", Syr2 "syr2", Spr2 "spr2",
        Trmv "trmv", Tbmv "tbmv", Tpmv "tpmv", Trsv "trsv", Tbsv "tbsv", Tpsv "tpsv",
        Symm "symm", Syrk "syrk", Syr2k "syr2k", Trmm "trmm", Trsm "trsm",
        Getrf "getrf", Getri "getri", Permutation "getPFactor", Factor "getLFactor or getUFactor",
        Potrf "potrf", Geqrf "geqrf", Syev "syev", Gesvd "gesvd",
    }
}

fn guard_routine<R: Default>(
    env: &mut jni::EnvUnowned,
    ordinal: i32,
    body: impl FnOnce(Routine) -> Result<R>,
) -> R {
    match ROUTINES.get(ordinal as usize) {
        Some(&(routine, name)) => guard(env, name, || body(routine)),
        None => guard(env, "linalg", || Err(Error::argument(format_args!("no routine {ordinal}")))),
    }
}

/// The option bits of `NativeLinalg`.
#[derive(Clone, Copy)]
struct Options(i32);

impl Options {
    const TRANSPOSE_A: i32 = 1;
    const TRANSPOSE_B: i32 = 2;
    const UPPER: i32 = 4;
    const UNIT: i32 = 8;
    const RIGHT: i32 = 16;
    const VECTORS: i32 = 32;

    fn has(self, bit: i32) -> bool {
        self.0 & bit != 0
    }

    fn triangle(self) -> Triangle {
        if self.has(Self::UPPER) { Triangle::Upper } else { Triangle::Lower }
    }

    fn diagonal(self) -> Diagonal {
        if self.has(Self::UNIT) { Diagonal::Unit } else { Diagonal::Stored }
    }
}

entry! {
    fn NativeLinalg.multiply(
        env, routine: i32, options: i32, alpha: f64, beta: f64,
        a: i64, a_capacity: i64, a_type: i32, a_layout: i64,
        b: i64, b_capacity: i64, b_type: i32, b_layout: i64,
        c: i64, c_capacity: i64, c_type: i32, c_layout: i64,
    ) {
        guard_routine(&mut env, routine, |routine| {
            // SAFETY: Java keeps the buffers and layouts alive during the call.
            let (a, b, c) = unsafe {(
                &array("the left factor", a, a_capacity, a_type, a_layout)?,
                &array("the right factor", b, b_capacity, b_type, b_layout)?,
                &array("the result", c, c_capacity, c_type, c_layout)?,
            )};
            let options = Options(options);
            let (a, b, c) = match routine {
                Routine::Ger => (Matrix::vector(a)?, Matrix::vector(b)?, Matrix::of(c)?),
                _ if options.has(Options::VECTORS) => (Matrix::of(a)?, Matrix::vector(b)?, Matrix::vector(c)?),
                _ => (Matrix::of(a)?, Matrix::of(b)?, Matrix::of(c)?),
            };
            let a = a.transposed_if(options.has(Options::TRANSPOSE_A));
            let b = b.transposed_if(options.has(Options::TRANSPOSE_B));
            if offload::is_active() {
                return products::multiply(isa(), alpha, &(*a).into(), &(*b).into(), beta, &(*c).into());
            }
            gemm(isa(), alpha, a, b, beta, c)
        });
    }
}

entry! {
    fn NativeLinalg.run(
        env, routine: i32, options: i32, below: i64, above: i64, alpha: f64, beta: f64,
        a: i64, a_capacity: i64, a_type: i32, a_layout: i64,
        b: i64, b_capacity: i64, b_type: i32, b_layout: i64,
        c: i64, c_capacity: i64, c_type: i32, c_layout: i64,
        d: i64, d_capacity: i64, d_type: i32, d_layout: i64,
    ) -> i64 {
        guard_routine(&mut env, routine, |routine| {
            let optional = |address, capacity, dtype, layout| {
                // SAFETY: Java keeps the buffers and layouts alive during the call.
                (layout != 0).then(|| unsafe { array("an array", address, capacity, dtype, layout) })
            };
            let arrays = [
                optional(a, a_capacity, a_type, a_layout).transpose()?,
                optional(b, b_capacity, b_type, b_layout).transpose()?,
                optional(c, c_capacity, c_type, c_layout).transpose()?,
                optional(d, d_capacity, d_type, d_layout).transpose()?,
            ];
            let call = Call { routine, options: Options(options), band: [below, above], alpha, beta, arrays };
            let given = SmallVec::<[_; 4]>::from_iter(call.arrays.iter().flatten());
            offload::fall_back(routine.name(), &[], &given, || call.run())
        })
    }
}

/// The arguments of any routine but a plain product. The matrix called A comes first.
struct Call<'a> {
    routine: Routine,
    options: Options,
    band: [i64; 2],
    alpha: f64,
    beta: f64,
    arrays: [Option<View<'a>>; 4],
}

impl<'a> Call<'a> {
    fn view(&self, index: usize) -> Result<&View<'a>> {
        self.arrays[index].as_ref().ok_or_else(|| Error::argument("a required array is null"))
    }

    fn matrix(&self, index: usize) -> Result<Matrix<'a>> {
        Matrix::of(self.view(index)?)
    }

    fn optional_matrix(&self, index: usize) -> Result<Option<Matrix<'a>>> {
        self.arrays[index].as_ref().map(Matrix::of).transpose()
    }

    fn vector(&self, index: usize) -> Result<Matrix<'a>> {
        Matrix::vector(self.view(index)?)
    }

    fn triangular(&self) -> Result<Triangular<'a>> {
        let (triangle, diagonal) = (self.options.triangle(), self.options.diagonal());
        Ok(Triangular { matrix: self.matrix(0)?, triangle, diagonal })
    }

    /// LAPACK's `info`, which only `potrf` sets.
    fn run(&self) -> Result<i64> {
        use Routine::*;
        match self.routine {
            Mmul | Gemm | Gemv | Ger => Err(Error::argument("products have their own entry")),
            Gbmv | Symv | Sbmv | Spmv | Syr | Spr | Syr2 | Spr2 => self.level2(),
            Trmv | Tbmv | Tpmv | Trsv | Tbsv | Tpsv => self.level2(),
            Symm | Syrk | Syr2k | Trmm | Trsm => self.level3(),
            Getrf => factor::lu(isa(), self.matrix(0)?, self.vector(1)?),
            Getri => factor::inverse_from_lu(isa(), self.matrix(0)?, self.vector(1)?),
            Permutation => factor::permutation(isa(), self.vector(1)?, self.matrix(0)?),
            Factor => factor::extract_triangle(isa(), self.triangular()?, self.matrix(1)?),
            Potrf => {
                let failure = factor::cholesky(isa(), self.matrix(0)?, self.options.triangle())?;
                return Ok(failure.map_or(0, |order| order as i64));
            }
            Geqrf => factor::qr(isa(), self.matrix(0)?, self.optional_matrix(1)?),
            Syev => {
                let (a, wanted) = (self.matrix(0)?, self.options.has(Options::VECTORS));
                let symmetric = (a, self.options.triangle());
                factor::symmetric_eigen(isa(), symmetric, self.vector(1)?, wanted.then_some(a))
            }
            Gesvd => {
                let (u, v) = (self.optional_matrix(2)?, self.optional_matrix(3)?);
                factor::svd(isa(), self.matrix(0)?, self.vector(1)?, u, v.map(Matrix::transposed))
            }
        }?;
        Ok(0)
    }

    /// The arrays are A, x and y.
    fn level2(&self) -> Result<()> {
        use Routine::*;
        let Self { routine, options, alpha, beta, .. } = *self;
        let (x, transpose) = (self.vector(1)?, options.has(Options::TRANSPOSE_A));
        if routine == Gbmv {
            let y = self.vector(2)?;
            let a = Stored::band(self.matrix(0)?, if transpose { x } else { y }.rows(), self.band)?;
            let a = (a.transposed_if(transpose), Structure::General);
            return structured::multiply_vector(isa(), alpha, a, x, beta, y);
        }
        let storage = match routine {
            Sbmv | Tbmv | Tbsv => Storage::Band,
            Spmv | Spr | Spr2 | Tpmv | Tpsv => Storage::Packed,
            _ => Storage::Full,
        };
        let a = Stored::triangle(self.view(0)?, storage, options.triangle(), x.rows())?;
        let (a, diagonal) = (a.transposed_if(transpose), options.diagonal());
        match routine {
            Syr | Spr => structured::rank_update(isa(), alpha, x, None, a),
            Syr2 | Spr2 => structured::rank_update(isa(), alpha, x, Some(self.vector(2)?), a),
            Trmv | Tbmv | Tpmv => structured::multiply_vector(
                isa(),
                1.0,
                (a, Structure::Triangular(diagonal)),
                x,
                0.0,
                x,
            ),
            Trsv | Tbsv | Tpsv => structured::solve_vector(isa(), a, diagonal, x),
            _ => structured::multiply_vector(
                isa(),
                alpha,
                (a, Structure::Symmetric),
                x,
                beta,
                self.vector(2)?,
            ),
        }
    }

    /// The arrays are A, B and C. A on the right is A on the left of the transposed equation.
    fn level3(&self) -> Result<()> {
        let Self { routine, options, alpha, beta, .. } = *self;
        let (right, transpose) = (options.has(Options::RIGHT), options.has(Options::TRANSPOSE_A));
        let (a, triangle) = (self.triangular()?, options.triangle());
        let sided = |index| self.matrix(index).map(|matrix| matrix.transposed_if(right));
        let turned = |index| self.matrix(index).map(|matrix| matrix.transposed_if(transpose));
        match routine {
            Routine::Symm => {
                structured::symm(isa(), alpha, (a.matrix, triangle), sided(1)?, beta, sided(2)?)
            }
            Routine::Trmm => {
                structured::transform(isa(), alpha, a.transposed_if(transpose != right), sided(1)?)
            }
            Routine::Trsm => {
                structured::solve(isa(), alpha, a.transposed_if(transpose != right), sided(1)?)
            }
            _ => {
                let b = (routine == Routine::Syr2k).then(|| turned(1)).transpose()?;
                structured::syrk(isa(), alpha, turned(0)?, b, beta, (self.matrix(2)?, triangle))
            }
        }
    }
}
