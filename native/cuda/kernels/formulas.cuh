// Applies a row of `formulas.inc`. The crate `nd4j-formulas` explains the constants.
#pragma once

#include "platform.cuh"

constexpr double SELU_ALPHA = 1.6732632423543772, SELU_SCALE = 1.0507009873554805;
constexpr double GELU_SLOPE = 1.702, GELU_LINEAR = 1.5957691216057308;
constexpr double GELU_CUBIC = GELU_LINEAR * 0.044715;
constexpr double RATIONAL_HEIGHT = 1.7159, RATIONAL_QUARTIC = 1.41645;
constexpr double STABLE = 3.79297773665, SATURATED = 1e4, MISH_OPEN = 21;

// A NaN in x stays, and one in the limit is ignored.
template <class F> INLINE F at_least(F x, F least) { return x < least ? least : x; }
template <class F> INLINE F at_most(F x, F most) { return x > most ? most : x; }
template <class F> INLINE F bounded(F x, double limit) {
  return at_most(at_least(x, F(-limit)), F(limit));
}
template <class F> INLINE F squared(F x) { return x * x; }

// CUDA's `pow` may miss even a whole result by a rounding, and squares are most of its uses.
template <class F> OUTLINE F power(F x, F y) { return y == 2 ? x * x : pow(x, y); }

template <class F>
INLINE F floor_mod(F x, F y) {
  const F rest = fmod(x, y);
  return rest != 0 && (rest < 0) != (y < 0) ? rest + y : copysign(rest, y);
}

template <class F>
INLINE F relative_error(F x, F y) {
  return x == y ? 0 : fabs(x - y) / (fabs(x) + fabs(y));
}

template <class F>
INLINE F sigmoid(F x) {
  const F small = exp(-fabs(x));
  return (x >= 0 ? 1 : small) / (1 + small);
}

template <class F>
INLINE F sigmoid_slope(F x) {
  const F small = exp(-fabs(x));
  return small / squared(1 + small);
}

template <class F>
INLINE F softplus(F x) {
  return at_least(x, F(0)) + log1p(exp(-fabs(x)));
}

template <class F>
INLINE F cubic(F x, double coefficient) {
  return x * fma(x * x, F(coefficient), F(GELU_LINEAR));
}

// x times the sigmoid of u.
template <class F>
OUTLINE F gated(F x, F u) {
  return at_least(x, F(-SATURATED)) * sigmoid(u);
}

// Its derivative, given x times that of u.
template <class F>
OUTLINE F gated_slope(F u, F scaled_slope) {
  return fma(bounded(scaled_slope, SATURATED), sigmoid_slope(u), sigmoid(u));
}

template <class F>
struct Sloped {
  F value, slope;
};

template <class F>
INLINE Sloped<F> rational_tanh(F x) {
  const F a = at_most(fabs(x), F(1e9)) * F(2.0 / 3), height = F(RATIONAL_HEIGHT);
  const F rise = a * fma(a, fma(a * a, F(RATIONAL_QUARTIC), F(1)), F(1));
  const F slope = fma(a, fma(a * a, F(4 * RATIONAL_QUARTIC), F(2)), F(1)) * F(2.0 / 3);
  return {copysign(height * rise / (rise + 1), x), height * slope / (rise + 1) / (rise + 1)};
}

template <class F>
INLINE Sloped<F> mish(F x) {
  const F e = exp(at_most(x, F(MISH_OPEN))), n = e * (e + 2), gate = n / (n + 2);
  const F finite = at_least(x, F(-SATURATED));
  return {finite * gate,
          fma(at_most(finite, F(MISH_OPEN)), 4 * e * (e + 1) / squared(n + 2), gate)};
}

template <class F>
INLINE F in_range(F x, F low, F high) {
  if (x >= low && x <= high) return x;
  return floor((low == 0 && high == 1 ? sigmoid(x) : x) * (high - low)) + low;
}

template <class F>
OUTLINE F apply_costly(int formula, F x, F y, F a, F b) {
  switch (formula) {
#define CHEAP(name, ...)
#define COSTLY(name, ...) \
  case __LINE__: return F(__VA_ARGS__);
#include "formulas.inc"
#undef CHEAP
#undef COSTLY
  }
  return 0;
}

// Replaces each x with its result.
template <class F, int N>
INLINE void apply(int formula, const double (&constants)[2], F (&xs)[N], const F (&ys)[N]) {
  const F a = F(constants[0]), b = F(constants[1]);
  switch (formula) {
#define CHEAP(name, ...)                             \
  case __LINE__:                                     \
    EACH(k, N) {                                     \
      [[maybe_unused]] const F x = xs[k], y = ys[k]; \
      xs[k] = __VA_ARGS__;                           \
    }                                                \
    return;
#define COSTLY(name, ...)
#include "formulas.inc"
#undef CHEAP
#undef COSTLY
  }
  EACH(k, N) xs[k] = apply_costly(formula, xs[k], ys[k], a, b);
}
