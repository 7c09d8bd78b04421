// Matrix products for any strides: what cuBLAS does not take, and all of them where it is missing.
//
// A block makes one tile of one result. If tiles are few and sums long, the terms are cut into
// slabs, whose sums a second kernel adds in order.
#include "element.cuh"
#include "walk.cuh"

constexpr int TILE = 64, DEPTH = 16, SIDE = 16, PER_THREAD = TILE / SIDE;

// For a factor, `down` leads to the next row or column of the result, and `along` to the next term.
struct Matrix {
  void* address;
  i64 down, along;
};

struct Multiply {
  i64 rows, columns, terms, count;
  // Moves from matrix to matrix in a, b and c.
  Walk<3> batch;
  Matrix a, b, c;
  double alpha, beta;
  i64 slab_terms, slabs;
  // By slab, matrix, column and row, if there are several slabs.
  void* partials;
};

// A zero beta does not read the result.
template <class T>
INLINE void deliver(const Multiply& p, i64 start, i64 row, i64 column, Wide<T> sum) {
  T& slot = static_cast<T*>(p.c.address)[start + row * p.c.down + column * p.c.along];
  const Wide<T> alpha = Wide<T>(p.alpha), beta = Wide<T>(p.beta);
  narrow(p.beta == 0 ? alpha * sum : fma(alpha, sum, beta * widened(slot)), slot);
}

// Copies part of a factor, with zeros beyond its ends. Neighbouring threads read the nearer slots.
template <class T>
INLINE void stage(const Matrix& factor, i64 start, i64 lines, i64 terms,
                  Wide<T> (&to)[DEPTH][TILE + 1]) {
  const bool by_line = factor.down == 1;
  EACH(k, TILE * DEPTH / MOST_THREADS) {
    const int at = threadIdx.x + k * MOST_THREADS;
    const int line = by_line ? at % TILE : at / DEPTH, term = by_line ? at / TILE : at % DEPTH;
    const i64 offset = start + line * factor.down + term * factor.along;
    to[term][line] =
        line < lines && term < terms ? widened(static_cast<const T*>(factor.address)[offset]) : 0;
  }
}

template <class T>
INLINE void multiply(const Multiply& p) {
  using F = Wide<T>;
  __shared__ F left[DEPTH][TILE + 1], right[DEPTH][TILE + 1];
  const u32 tiles_down = u32((p.rows + TILE - 1) / TILE),
            tiles_across = u32((p.columns + TILE - 1) / TILE);
  const i64 top = i64(blockIdx.x % tiles_down) * TILE,
            side = i64(blockIdx.x / tiles_down % tiles_across) * TILE;
  const i64 matrix = blockIdx.x / tiles_down / tiles_across;
  const int own_row = threadIdx.x % SIDE, own_column = threadIdx.x / SIDE;
  const bool has_outputs = top + own_row < p.rows && side + own_column < p.columns;
  i64 starts[3];
  locate(p.batch, matrix, starts);

  F sums[PER_THREAD][PER_THREAD] = {};
  const i64 first = blockIdx.y * p.slab_terms,
            end = first + p.slab_terms < p.terms ? first + p.slab_terms : p.terms;
#pragma unroll 1
  for (i64 at = first; at < end; at += DEPTH) {
    stage<T>(p.a, starts[0] + top * p.a.down + at * p.a.along, p.rows - top, end - at, left);
    stage<T>(p.b, starts[1] + side * p.b.down + at * p.b.along, p.columns - side, end - at, right);
    __syncthreads();
#pragma unroll 4
    for (int term = 0; term < (has_outputs ? DEPTH : 0); term++) {
      EACH(i, PER_THREAD) {
        EACH(j, PER_THREAD) {
          sums[i][j] =
              fma(left[term][own_row + i * SIDE], right[term][own_column + j * SIDE], sums[i][j]);
        }
      }
    }
    __syncthreads();
  }

  EACH(j, PER_THREAD) {
    EACH(i, PER_THREAD) {
      const i64 row = top + own_row + i * SIDE, column = side + own_column + j * SIDE;
      if (row >= p.rows || column >= p.columns) continue;
      if (p.slabs == 1) {
        deliver<T>(p, starts[2], row, column, sums[i][j]);
      } else {
        const i64 slot = ((blockIdx.y * p.count + matrix) * p.columns + column) * p.rows + row;
        static_cast<F*>(p.partials)[slot] = sums[i][j];
      }
    }
  }
}

template <class T>
INLINE void add_slabs(const Multiply& p) {
  const i64 at = thread_number(), len = p.count * p.columns * p.rows;
  if (at >= len) return;
  double sum = 0;
  for (i64 slab = 0; slab < p.slabs; slab++) {
    sum += static_cast<const Wide<T>*>(p.partials)[slab * len + at];
  }
  i64 starts[3];
  locate(p.batch, at / p.rows / p.columns, starts);
  deliver<T>(p, starts[2], at % p.rows, at / p.rows % p.columns, Wide<T>(sum));
}

KERNEL(multiply_f16, Multiply) { multiply<Half>(p); }
KERNEL(multiply_bf16, Multiply) { multiply<Bfloat>(p); }
KERNEL(multiply_f32, Multiply) { multiply<float>(p); }
KERNEL(multiply_f64, Multiply) { multiply<double>(p); }
KERNEL(add_slabs_f16, Multiply) { add_slabs<Half>(p); }
KERNEL(add_slabs_bf16, Multiply) { add_slabs<Bfloat>(p); }
KERNEL(add_slabs_f32, Multiply) { add_slabs<float>(p); }
KERNEL(add_slabs_f64, Multiply) { add_slabs<double>(p); }
