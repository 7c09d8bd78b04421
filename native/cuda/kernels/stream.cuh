// The CPU's random stream, value by value. `nd4j_kernels::random` defines it.
#pragma once

#include "platform.cuh"

struct Words {
  u32 a, b, c, d;
};

INLINE u64 joined(u32 low, u32 high) { return u64(high) << 32 | low; }

// Philox4x32-10.
OUTLINE Words philox(u64 key, u64 position, u64 index) {
  Words words{u32(index), u32(index >> 32), u32(position), u32(position >> 32)};
  u32 low_key = u32(key), high_key = u32(key >> 32);
  EACH(turn, 10) {
    const u64 first = words.a * 0xd2511f53ull, second = words.c * 0xcd9e8d57ull;
    words = {u32(second >> 32) ^ words.b ^ low_key, u32(second),
             u32(first >> 32) ^ words.d ^ high_key, u32(first)};
    low_key += 0x9e3779b9u, high_key += 0xbb67ae85u;
  }
  return words;
}

// Strictly between 0 and 1.
INLINE double fraction(u32 high, u32 low) {
  return fmin((high + (low + 0.5) * 0x1p-32) * 0x1p-32, 1 - 0x1p-53);
}

struct Stream {
  u64 key, position;

  // The CPU computes this many blocks side by side, and each word of theirs makes a row of values.
  static constexpr u64 ROW = 16;
  static constexpr u64 FINE_BITS = 0, RETRY = 1;

  INLINE Words block(u64 index) const { return philox(key, position, index); }

  INLINE Stream fork(u64 id) const {
    const Words words = block(~id);
    return {joined(words.a, words.b), joined(words.c, words.d)};
  }

  template <class F>
  INLINE F uniform(u64 at) const {
    constexpr u64 ROWS = 16 / sizeof(F);
    const Words words = block(at / (ROWS * ROW) * ROW + at % ROW);
    const u64 row = at / ROW % ROWS;
    if (sizeof(F) == 8) {
      return F(row == 0 ? fraction(words.a, words.b) : fraction(words.c, words.d));
    }
    const u32 word = row == 0 ? words.a : row == 1 ? words.b : row == 2 ? words.c : words.d;
    return word < 256 ? F(fraction(word, fork(FINE_BITS).block(at).a))
                      : fmin(float(word) * 0x1p-32f, 1 - 0x1p-24f);
  }
};

// By the Box-Muller transform of a pair of rows.
template <class F>
OUTLINE F normal(Stream stream, u64 at) {
  const F radius = sqrt(log(stream.uniform<F>(at & ~Stream::ROW)) * -2);
  const F angle = stream.uniform<F>(at | Stream::ROW) * F(6.283185307179586);
  return radius * (at & Stream::ROW ? sin(angle) : cos(angle));
}

template <class F>
INLINE F truncated_normal(Stream stream, u64 at) {
  for (;; stream = stream.fork(Stream::RETRY)) {
    const F value = normal<F>(stream, at);
    if (fabs(value) <= 2) return value;
  }
}

OUTLINE double log_weight(double n, double p, double k) {
  return k * log(p / (1 - p)) - lgamma(k + 1) - lgamma(n - k + 1);
}

// The next two give -1 for an attempt that failed.
INLINE double by_inversion(double n, double p, double u) {
  const double odds = p / (1 - p);
  for (double mass = exp(n * log1p(-p)), count = 0; mass > 0; count++) {
    if (u <= mass) return count;
    u -= mass;
    mass *= odds * (n - count) / (count + 1);
  }
  return -1;
}

// Hormann's BTRS.
INLINE double by_rejection(double n, double p, double u, double v) {
  const double deviation = sqrt(n * p * (1 - p)), b = 1.15 + 2.53 * deviation,
               a = -0.0873 + 0.0248 * b + 0.01 * p;
  const double centred = u - 0.5, margin = 0.5 - fabs(centred);
  const double count = floor((2 * a / margin + b) * centred + n * p + 0.5);
  if (!(count >= 0 && count <= n)) return -1;
  if (margin >= 0.07 && v <= 0.92 - 4.2 / b) return count;
  const double height = v * (2.83 + 5.1 / b) * deviation / (a / (margin * margin) + b);
  return log(height) <= log_weight(n, p, count) - log_weight(n, p, floor((n + 1) * p)) ? count : -1;
}

INLINE double binomial(Stream stream, double n, double probability) {
  if (isnan(probability)) return probability;
  const double rarer = fmax(fmin(probability, 1 - probability), 0.0);
  for (u64 attempt = 0;; attempt++) {
    const Words words = stream.block(attempt);
    const double u = fraction(words.a, words.b), v = fraction(words.c, words.d);
    const double count = n * rarer < 10 ? by_inversion(n, rarer, u) : by_rejection(n, rarer, u, v);
    if (count >= 0) return probability <= 0.5 ? count : n - count;
  }
}
