#include "cublas/product.h"

#include <bit>
#include <cmath>
#include <vector>

namespace standin {
namespace {

struct Bfloat16 {
  explicit Bfloat16(float value) {
    auto wide = std::bit_cast<std::uint32_t>(value);
    bits = std::isnan(value) ? 0x7fff : (wide + 0x7fff + (wide >> 16 & 1)) >> 16;
  }

  operator float() const { return std::bit_cast<float>(std::uint32_t(bits) << 16); }

  std::uint16_t bits;
};

template <class Sum, class In>
std::vector<Sum> pack(const Matrix& matrix, std::int64_t batch) {
  std::vector<Sum> packed(matrix.rows * matrix.columns);
  const In* values = reinterpret_cast<const In*>(matrix.address);
  for (std::int64_t column = 0; column < matrix.columns; ++column) {
    for (std::int64_t row = 0; row < matrix.rows; ++row) {
      packed[column * matrix.rows + row] = values[matrix.index(batch, row, column)];
    }
  }
  return packed;
}

template <class Sum, class In, class Out>
void multiply(const Product& product) {
  const auto& [a, b, c, alpha, beta, batches] = product;
  const std::int64_t rows = c.rows, depth = alpha == 0 ? 0 : a.columns;
  std::vector<Sum> left, right, sums;
  for (std::int64_t batch = 0; batch < batches; ++batch) {
    if (depth > 0) {
      left = pack<Sum, In>(a, batch);
      right = pack<Sum, In>(b, batch);
    }
    for (std::int64_t column = 0; column < c.columns; ++column) {
      sums.assign(rows, 0);
      for (std::int64_t k = 0; k < depth; ++k) {
        Sum factor = right[column * depth + k];
        for (std::int64_t row = 0; row < rows; ++row) {
          sums[row] = std::fma(left[k * rows + row], factor, sums[row]);
        }
      }
      Out* out = reinterpret_cast<Out*>(c.address) + c.index(batch, 0, column);
      for (std::int64_t row = 0; row < rows; ++row) {
        Sum scaled = Sum(alpha) * sums[row];
        out[row] = Out(beta == 0 ? scaled : scaled + Sum(beta) * Sum(out[row]));
      }
    }
  }
}

template <class In>
void multiply_halves(const Product& product) {
  if (product.c.type == CUDA_R_32F) return multiply<float, In, float>(product);
  multiply<float, In, In>(product);
}

}  // namespace

void Product::compute() const {
  switch (a.type) {
    case CUDA_R_64F:
      return multiply<double, double, double>(*this);
    case CUDA_R_32F:
      return multiply<float, float, float>(*this);
    case CUDA_R_16F:
      return multiply_halves<_Float16>(*this);
    case CUDA_R_16BF:
      return multiply_halves<Bfloat16>(*this);
  }
}

}  // namespace standin
