// Element-wise kernels: one formula on dense arrays, and any chain of formulas on any views.
#pragma once

#include "formulas.cuh"
#include "operand.cuh"

// The arrays have one type, and start on multiples of 16 bytes. A missing one repeats `number`.
struct Dense {
  i64 len;
  const void *x, *y;
  void* z;
  double number;
  i64 formula;
  double constants[2];
};

// What one instruction can load or store.
template <class T>
struct alignas(16) Pack {
  static constexpr int LEN = 16 / sizeof(T);
  T lanes[LEN];
};

constexpr int PACKS = 2;

template <class T>
INLINE void dense(const Dense& p) {
  constexpr int LEN = Pack<T>::LEN;
  const i64 packs = p.len / LEN, first = i64(blockIdx.x) * blockDim.x * PACKS + threadIdx.x;
  const T* const inputs[] = {static_cast<const T*>(p.x), static_cast<const T*>(p.y)};
  T* const z = static_cast<T*>(p.z);

  Pack<T> loaded[2][PACKS] = {};
  EACH(input, 2) {
    EACH(j, PACKS) {
      const i64 pack = first + i64(j) * blockDim.x;
      if (inputs[input] && pack < packs) {
        loaded[input][j] = reinterpret_cast<const Pack<T>*>(inputs[input])[pack];
      } else if (inputs[input] && pack == packs) {
        EACH(k, LEN) {
          if (pack * LEN + k < p.len) loaded[input][j].lanes[k] = inputs[input][pack * LEN + k];
        }
      }
    }
  }

  const Wide<T> number = Wide<T>(p.number);
  Wide<T> values[2][PACKS * LEN];
  EACH(input, 2) {
    EACH(k, PACKS * LEN) {
      values[input][k] = inputs[input] ? widened(loaded[input][k / LEN].lanes[k % LEN]) : number;
    }
  }
  apply(int(p.formula), p.constants, values[0], values[1]);

  EACH(j, PACKS) {
    const i64 pack = first + i64(j) * blockDim.x;
    Pack<T> results;
    EACH(k, LEN) narrow(values[0][j * LEN + k], results.lanes[k]);
    if (pack < packs) {
      reinterpret_cast<Pack<T>*>(z)[pack] = results;
    } else if (pack == packs) {
      EACH(k, LEN) {
        if (pack * LEN + k < p.len) z[pack * LEN + k] = results.lanes[k];
      }
    }
  }
}

constexpr int MOST_OPERANDS = 8, MOST_STEPS = 40, MOST_REGISTERS = 16;

// What a step does, unless it is the number of a formula.
enum Action : int { READ = -1, NUMBER = -2, SELECT = -3, WRITE = -4 };

struct Step {
  int action;
  // The register that gets the result, or that is written out.
  int target;
  // Registers, or first the number of an operand.
  int sources[4];
  double constants[2];
};

struct Program {
  i64 len, step_count;
  Operand operands[MOST_OPERANDS];
  Step steps[MOST_STEPS];
};

// Every thread takes the same branches, so choosing costs little beside waiting for memory.
template <class F>
INLINE void interpret(const Program& p) {
  const auto items = own_items(p.len);
  if (items.count == 0) return;
  F registers[MOST_REGISTERS][ITEMS];
  for (int at = 0; at < p.step_count; at++) {
    const Step& step = p.steps[at];
    const int a = step.sources[0], b = step.sources[1], c = step.sources[2];
    F values[ITEMS], others[ITEMS];
    if (step.action >= 0) {
      EACH(k, ITEMS) values[k] = registers[a][k], others[k] = registers[b][k];
      apply(step.action, step.constants, values, others);
    } else if (step.action == READ) {
      p.operands[a].read(items, values);
    } else if (step.action == NUMBER) {
      EACH(k, ITEMS) values[k] = F(step.constants[0]);
    } else if (step.action == SELECT) {
      EACH(k, ITEMS) values[k] = registers[registers[a][k] != 0 ? b : c][k];
    } else {
      EACH(k, ITEMS) values[k] = registers[step.target][k];
      p.operands[a].write(items, values);
    }
    EACH(k, ITEMS) registers[step.target][k] = values[k];
  }
}

// The Level 1 routines that are more than one formula. The factors are a 2x2 matrix, by columns.
struct Combine {
  i64 len;
  enum : i64 { SWAP, SECOND_ROW, BOTH_ROWS } kind;
  double factors[4];
  Operand x, y;
};

template <class F>
INLINE void combine(const Combine& p) {
  const auto items = own_items(p.len);
  if (items.count == 0) return;
  u64 x_bits[ITEMS], y_bits[ITEMS];
  p.x.fetch(items, x_bits);
  p.y.fetch(items, y_bits);
  if (p.kind == Combine::SWAP) {
    p.x.store(items, y_bits);
    p.y.store(items, x_bits);
    return;
  }
  F x[ITEMS], y[ITEMS], results[ITEMS];
  decode(x_bits, p.x.elements.dtype, x);
  decode(y_bits, p.y.elements.dtype, y);
  if (p.kind == Combine::BOTH_ROWS) {
    EACH(k, ITEMS) results[k] = fma(x[k], F(p.factors[0]), y[k] * F(p.factors[2]));
    p.x.write(items, results);
  }
  EACH(k, ITEMS) results[k] = fma(x[k], F(p.factors[1]), y[k] * F(p.factors[3]));
  p.y.write(items, results);
}
