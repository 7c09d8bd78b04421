// A batch of matrix products in column-major order: C = alpha op(A) op(B) + beta C.
#pragma once

#include <cstdint>

namespace standin {

enum cudaDataType : int { CUDA_R_32F = 0, CUDA_R_64F = 1, CUDA_R_16F = 2, CUDA_R_16BF = 14 };

// A matrix as the product sees it, after any transposition.
struct Matrix {
  std::uintptr_t address;
  cudaDataType type;
  std::int64_t rows, columns;
  bool transposed;
  std::int64_t leading, stride;

  std::int64_t element_size() const { return type == CUDA_R_64F ? 8 : type == CUDA_R_32F ? 4 : 2; }

  std::int64_t index(std::int64_t batch, std::int64_t row, std::int64_t column) const {
    return batch * stride + (transposed ? row * leading + column : column * leading + row);
  }
};

struct Product {
  Matrix a, b, c;
  double alpha, beta;
  std::int64_t batches;

  // Reads neither A nor B if alpha is 0, nor C if beta is 0.
  void compute() const;
};

}  // namespace standin
