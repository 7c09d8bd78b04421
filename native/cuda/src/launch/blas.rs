//! Matrix products by cuBLAS, where that is installed and takes the layout.

use std::ffi::c_void;
use std::ptr::{from_ref, null_mut, without_provenance_mut};

use cudarc::cublas::sys::cublasOperation_t::{CUBLAS_OP_N, CUBLAS_OP_T};
use cudarc::cublas::sys::cublasStatus_t::{
    CUBLAS_STATUS_EXECUTION_FAILED, CUBLAS_STATUS_INTERNAL_ERROR,
};
use cudarc::cublas::sys::{self, cublasComputeType_t, cublasOperation_t, cudaDataType};
use nd4j_array::{DType, Result};

use super::product::{Matrix, Multiply};
use crate::driver::unusable;
use crate::queue::Stream;
use crate::symbols::{Code, SUCCESS, code_of};

pub struct Blas(sys::cublasHandle_t);

// SAFETY: a handle may pass between threads, and the `Gpu`'s lock lets one use it at a time.
unsafe impl Send for Blas {}

impl Blas {
    /// A handle whose work goes on the stream, whose context must be bound.
    pub fn load(stream: Stream) -> Option<Self> {
        // Sums of halves stay in `f32` to the end. This mode does not round FLOAT to TF32 either.
        let mode = sys::cublasMath_t::CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
        let mut handle = null_mut();
        // SAFETY: each call is made only if the library, and then the handle, exists.
        let is_ready = unsafe {
            sys::is_culib_present()
                && code_of!(cublas::cublasCreate_v2(&mut handle)) == SUCCESS
                && code_of!(cublas::cublasSetStream_v2(handle, stream.handle.cast())) == SUCCESS
                && code_of!(cublas::cublasSetMathMode(handle, mode)) == SUCCESS
        };
        is_ready.then_some(Self(handle))
    }

    /// Starts the product, or says that it cannot.
    pub(super) fn multiply(&self, dtype: DType, product: &Multiply) -> Result<bool> {
        let code = self.start(dtype, product);
        // After these, part of the result may have been written, so it cannot be begun again.
        let faults = [CUBLAS_STATUS_EXECUTION_FAILED, CUBLAS_STATUS_INTERNAL_ERROR];
        match faults.into_iter().find(|&fault| code == Some(fault as Code)) {
            Some(fault) => Err(unusable(format_args!("cuBLAS failed to run a product: {fault:?}"))),
            // It may have refused, as for BFLOAT16 on an older GPU, or with no room for a workspace.
            None => Ok(code == Some(SUCCESS)),
        }
    }

    fn start(&self, dtype: DType, product: &Multiply) -> Option<Code> {
        let &Multiply { rows, columns, terms, count, a, b, c, alpha, beta, .. } = product;
        let size = |len: usize| i32::try_from(len).ok().filter(|&len| len > 0);
        let (m, n, k, count) = (size(rows)?, size(columns)?, size(terms)?, size(count)?);
        let (a_op, lda) = stored([(rows, a.down), (terms, a.along)])?;
        let (b_op, ldb) = stored([(terms, b.along), (columns, b.down)])?;
        let (CUBLAS_OP_N, ldc) = stored([(rows, c.down), (columns, c.along)])? else { return None };
        let [a_step, b_step, c_step] =
            product.batch.only_steps().filter(|steps| steps.iter().all(|&step| step >= 0))?;

        let (doubles, singles) = ([alpha, beta], [alpha as f32, beta as f32]);
        let (compute, [alpha, beta]): (_, [*const c_void; 2]) = match dtype {
            DType::F64 => (
                cublasComputeType_t::CUBLAS_COMPUTE_64F,
                doubles.each_ref().map(|x| from_ref(x).cast()),
            ),
            _ => (
                cublasComputeType_t::CUBLAS_COMPUTE_32F,
                singles.each_ref().map(|x| from_ref(x).cast()),
            ),
        };
        let kind = match dtype {
            DType::F16 => cudaDataType::CUDA_R_16F,
            DType::Bf16 => cudaDataType::CUDA_R_16BF,
            DType::F32 => cudaDataType::CUDA_R_32F,
            _ => cudaDataType::CUDA_R_64F,
        };
        let [a, b, c] = [a, b, c]
            .map(|Matrix { address, .. }| without_provenance_mut::<c_void>(address as usize));
        let algorithm = sys::cublasGemmAlgo_t::CUBLAS_GEMM_DEFAULT;
        // SAFETY: the scalars have the type of the computation, and are read before the call returns.
        // The matrices are on the device, and the sizes reach just the slots of their views.
        #[rustfmt::skip]
        let status = unsafe {
            if count == 1 {
                code_of!(cublas::cublasGemmEx(
                    self.0, a_op, b_op, m, n, k, alpha, a, kind, lda, b, kind, ldb,
                    beta, c, kind, ldc, compute, algorithm,
                ))
            } else {
                code_of!(cublas::cublasGemmStridedBatchedEx(
                    self.0, a_op, b_op, m, n, k, alpha, a, kind, lda, a_step, b, kind, ldb, b_step,
                    beta, c, kind, ldc, c_step, count, compute, algorithm,
                ))
            }
        };
        Some(status)
    }
}

/// Takes the length and stride down a matrix and across it. Says whether it lies by columns or is
/// the transpose of one that does, and gives the leading dimension.
fn stored([down, across]: [(usize, isize); 2]) -> Option<(cublasOperation_t, i32)> {
    let leading = |(len, stride): (usize, isize), (count, pitch): (usize, isize)| {
        let pitch = if count == 1 { len as isize } else { pitch };
        i32::try_from(pitch).ok().filter(|_| (len == 1 || stride == 1) && pitch >= len as isize)
    };
    let as_it_lies = leading(down, across).map(|pitch| (CUBLAS_OP_N, pitch));
    as_it_lies.or_else(|| leading(across, down).map(|pitch| (CUBLAS_OP_T, pitch)))
}
