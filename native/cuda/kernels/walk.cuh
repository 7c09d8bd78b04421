// Turns the number of an element into offsets, in 64-bit arithmetic and without dividing.
#pragma once

#include "platform.cuh"

constexpr int MOST_AXES = 8;

struct Divisor {
  u64 value, magic, shift;

  // For n from 0 to 2^63 - 1.
  INLINE i64 quotient(i64 n) const { return value == 1 ? n : i64(__umul64hi(n, magic) >> shift); }
};

// Axes, innermost first, along each of which N offsets move.
template <int N>
struct Walk {
  i64 outermost;
  struct Axis {
    Divisor len;
    i64 steps[N];
  } axes[MOST_AXES];
};

// All the offsets of one element.
template <int N>
INLINE void locate(const Walk<N>& walk, i64 number, i64 (&offsets)[N]) {
  EACH(k, N) offsets[k] = 0;
  for (int axis = 0; axis <= walk.outermost; axis++) {
    const auto& along = walk.axes[axis];
    const i64 rest = axis < walk.outermost ? along.len.quotient(number) : 0;
    EACH(k, N) offsets[k] += (number - rest * i64(along.len.value)) * along.steps[k];
    number = rest;
  }
}

// Replaces the numbers of several elements with their offsets from `start`.
template <int N>
INLINE void locate_each(const Walk<1>& walk, i64 start, i64 (&numbers)[N]) {
  i64 offsets[N];
  EACH(k, N) offsets[k] = start;
#pragma unroll 1
  for (int axis = 0; axis < walk.outermost; axis++) {
    const auto& along = walk.axes[axis];
    EACH(k, N) {
      const i64 rest = along.len.quotient(numbers[k]);
      offsets[k] += (numbers[k] - rest * i64(along.len.value)) * along.steps[0];
      numbers[k] = rest;
    }
  }
  const i64 step = walk.axes[walk.outermost].steps[0];
  EACH(k, N) numbers[k] = offsets[k] + numbers[k] * step;
}

INLINE i64 offset_of(const Walk<1>& walk, i64 number) {
  i64 offset[] = {number};
  locate_each(walk, 0, offset);
  return offset[0];
}
