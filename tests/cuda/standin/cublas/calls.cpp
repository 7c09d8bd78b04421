// The stand-in for cuBLAS: handles, and the checks of a product's arguments.

#include <algorithm>
#include <cstdio>
#include <map>
#include <mutex>

#include "cublas/product.h"
#include "library.h"

namespace standin {

enum cublasStatus_t : int {
  SUCCESS = 0,
  NOT_INITIALIZED = 1,
  INVALID_VALUE = 7,
  EXECUTION_FAILED = 13,
  NOT_SUPPORTED = 15,
};

enum cublasComputeType_t : int {
  COMPUTE_16F = 64,
  COMPUTE_16F_PEDANTIC = 65,
  COMPUTE_32F = 68,
  COMPUTE_32F_PEDANTIC = 69,
  COMPUTE_64F = 70,
  COMPUTE_64F_PEDANTIC = 71,
};

enum cublasOperation_t : unsigned { OP_N = 0, OP_T = 1, OP_C = 2 };

using cublasHandle_t = std::uintptr_t;

namespace {

struct Session {
  CUcontext context;
  CUstream stream;
};

std::mutex lock;
auto& sessions = *new std::map<cublasHandle_t, Session>;

cublasStatus_t refuse(cublasStatus_t status, const char* reason) {
  std::fprintf(stderr, "cuBLAS stand-in: %s\n", reason);
  return status;
}

CUcontext current_context() {
  CUcontext context = 0;
  cuCtxGetCurrent(&context);
  return context;
}

cublasStatus_t with_session(cublasHandle_t handle, auto body) {
  std::lock_guard guard(lock);
  auto found = sessions.find(handle);
  if (found == sessions.end()) return refuse(NOT_INITIALIZED, "the handle is not live");
  if (found->second.context != current_context()) {
    return refuse(EXECUTION_FAILED, "the handle's context is not current");
  }
  return body(found->second);
}

// The type of alpha and beta.
cudaDataType scale_type(cublasComputeType_t compute) {
  return compute < COMPUTE_32F ? CUDA_R_16F : compute < COMPUTE_64F ? CUDA_R_32F : CUDA_R_64F;
}

double read_scale(const void* value, cudaDataType type) {
  if (type == CUDA_R_16F) return *static_cast<const _Float16*>(value);
  if (type == CUDA_R_32F) return *static_cast<const float*>(value);
  return *static_cast<const double*>(value);
}

bool is_combination(cublasComputeType_t compute, cudaDataType a, cudaDataType b, cudaDataType c) {
  bool is_known = compute == COMPUTE_16F || compute == COMPUTE_16F_PEDANTIC ||
                  (compute >= COMPUTE_32F && compute <= COMPUTE_64F_PEDANTIC);
  cudaDataType scale = scale_type(compute);
  bool widens = scale == CUDA_R_32F && (a == CUDA_R_16F || a == CUDA_R_16BF);
  return is_known && a == b && (a == scale || widens) && (c == a || c == scale);
}

bool has_bfloat16() {
  int major = 0;
  cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0);
  return major >= 8;
}

Range extent(const Matrix& matrix, std::int64_t batches) {
  std::int64_t last = (batches - 1) * matrix.stride;
  std::int64_t count = std::abs(last) + matrix.index(0, matrix.rows - 1, matrix.columns - 1) + 1;
  return {matrix.address + std::min<std::int64_t>(last, 0) * matrix.element_size(),
          std::size_t(count * matrix.element_size())};
}

cublasStatus_t enqueue(const Product& product, CUstream stream) {
  const auto& [a, b, c, alpha, beta, batches] = product;
  for (const Matrix& matrix : {a, b, c}) {
    if (matrix.leading <
        std::max<std::int64_t>(1, matrix.transposed ? matrix.columns : matrix.rows)) {
      return refuse(INVALID_VALUE, "a leading dimension is too small");
    }
    if (matrix.address % matrix.element_size()) {
      return refuse(INVALID_VALUE, "a matrix is misaligned");
    }
  }
  if (c.rows == 0 || c.columns == 0 || batches == 0) return SUCCESS;
  if (batches > 1 && std::abs(c.stride) < c.rows) {
    return refuse(INVALID_VALUE, "the results of a batch overlap");
  }
  std::vector ranges{extent(c, batches)};
  if (alpha != 0 && a.columns > 0) {
    if (c.address == a.address || c.address == b.address) {
      return refuse(INVALID_VALUE, "the result is also an input");
    }
    ranges.insert(ranges.end(), {extent(a, batches), extent(b, batches)});
  }
  return standin_enqueue(stream, ranges, [=] { product.compute(); }) ? EXECUTION_FAILED : SUCCESS;
}

}  // namespace

EXPORT cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  static cublasHandle_t last = 0xb1a50000;
  std::lock_guard guard(lock);
  if (!handle) return refuse(INVALID_VALUE, "the pointer for the handle is null");
  CUcontext context = current_context();
  if (!context) return refuse(NOT_INITIALIZED, "this thread has no current context");
  *handle = last += 16;
  sessions[*handle] = {context, 0};
  return SUCCESS;
}

EXPORT cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  return with_session(handle, [&](Session&) {
    sessions.erase(handle);
    return SUCCESS;
  });
}

EXPORT cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, CUstream stream) {
  return with_session(handle, [&](Session& session) {
    session.stream = stream;
    return SUCCESS;
  });
}

EXPORT cublasStatus_t cublasSetMathMode(cublasHandle_t handle, unsigned mode) {
  constexpr unsigned PEDANTIC = 2, DISALLOW_REDUCED_PRECISION_REDUCTION = 16;
  return with_session(handle, [&](Session&) {
    if (!(mode & ~(PEDANTIC | DISALLOW_REDUCED_PRECISION_REDUCTION))) return SUCCESS;
    return refuse(INVALID_VALUE, "the mode is unknown, or lowers the precision of FLOAT");
  });
}

EXPORT cublasStatus_t cublasGemmStridedBatchedEx(
    cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k,
    const void* alpha, std::uintptr_t a, cudaDataType a_type, int lda, long long a_stride,
    std::uintptr_t b, cudaDataType b_type, int ldb, long long b_stride, const void* beta,
    std::uintptr_t c, cudaDataType c_type, int ldc, long long c_stride, int batches,
    cublasComputeType_t compute, int algorithm) {
  constexpr int DEFAULT = -1, DEFAULT_TENSOR_OP = 99;
  return with_session(handle, [&](Session& session) {
    if (op_a > OP_C || op_b > OP_C) return refuse(INVALID_VALUE, "an operation is unknown");
    if (std::min({m, n, k, batches}) < 0) return refuse(INVALID_VALUE, "a size is negative");
    if (!alpha || !beta) return refuse(INVALID_VALUE, "alpha or beta is null");
    if (algorithm != DEFAULT && algorithm != DEFAULT_TENSOR_OP) {
      return refuse(NOT_SUPPORTED, "the algorithm is not the default");
    }
    if (!is_combination(compute, a_type, b_type, c_type)) {
      return refuse(NOT_SUPPORTED, "the types do not go together");
    }
    if (a_type == CUDA_R_16BF && !has_bfloat16()) return NOT_SUPPORTED;
    return enqueue({.a = {a, a_type, m, k, op_a != OP_N, lda, a_stride},
                    .b = {b, b_type, k, n, op_b != OP_N, ldb, b_stride},
                    .c = {c, c_type, m, n, false, ldc, c_stride},
                    .alpha = read_scale(alpha, scale_type(compute)),
                    .beta = read_scale(beta, scale_type(compute)),
                    .batches = batches},
                   session.stream);
  });
}

EXPORT cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t op_a,
                                   cublasOperation_t op_b, int m, int n, int k, const void* alpha,
                                   std::uintptr_t a, cudaDataType a_type, int lda, std::uintptr_t b,
                                   cudaDataType b_type, int ldb, const void* beta, std::uintptr_t c,
                                   cudaDataType c_type, int ldc, cublasComputeType_t compute,
                                   int algorithm) {
  return cublasGemmStridedBatchedEx(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, 0, b,
                                    b_type, ldb, 0, beta, c, c_type, ldc, 0, 1, compute, algorithm);
}

}  // namespace standin
