// CUDA's mathematical functions, with their float and double overloads, on the host's C library.
#pragma once

#define STANDIN_UNARY(name)                                     \
  inline float name(float x) { return __builtin_##name##f(x); } \
  inline double name(double x) { return __builtin_##name(x); }

#define STANDIN_BINARY(name)                                                \
  inline float name(float x, float y) { return __builtin_##name##f(x, y); } \
  inline double name(double x, double y) { return __builtin_##name(x, y); }

#define STANDIN_TEST(name)                                  \
  inline bool name(float x) { return __builtin_##name(x); } \
  inline bool name(double x) { return __builtin_##name(x); }

STANDIN_UNARY(acos)
STANDIN_UNARY(acosh)
STANDIN_UNARY(asin)
STANDIN_UNARY(asinh)
STANDIN_UNARY(atan)
STANDIN_UNARY(atanh)
STANDIN_UNARY(cbrt)
STANDIN_UNARY(ceil)
STANDIN_UNARY(cos)
STANDIN_UNARY(cosh)
STANDIN_UNARY(erf)
STANDIN_UNARY(erfc)
STANDIN_UNARY(exp)
STANDIN_UNARY(exp10)
STANDIN_UNARY(exp2)
STANDIN_UNARY(expm1)
STANDIN_UNARY(fabs)
STANDIN_UNARY(floor)
STANDIN_UNARY(log)
STANDIN_UNARY(log10)
STANDIN_UNARY(log1p)
STANDIN_UNARY(log2)
STANDIN_UNARY(logb)
STANDIN_UNARY(nearbyint)
STANDIN_UNARY(rint)
STANDIN_UNARY(round)
STANDIN_UNARY(sin)
STANDIN_UNARY(sinh)
STANDIN_UNARY(sqrt)
STANDIN_UNARY(tan)
STANDIN_UNARY(tanh)
STANDIN_UNARY(tgamma)
STANDIN_UNARY(trunc)

STANDIN_BINARY(atan2)
STANDIN_BINARY(copysign)
STANDIN_BINARY(fdim)
STANDIN_BINARY(fmax)
STANDIN_BINARY(fmin)
STANDIN_BINARY(fmod)
STANDIN_BINARY(hypot)
STANDIN_BINARY(nextafter)
STANDIN_BINARY(pow)
STANDIN_BINARY(remainder)

STANDIN_TEST(isfinite)
STANDIN_TEST(isinf)
STANDIN_TEST(isnan)
STANDIN_TEST(signbit)

inline float fma(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
inline double fma(double x, double y, double z) { return __builtin_fma(x, y, z); }
inline float frexp(float x, int* exponent) { return __builtin_frexpf(x, exponent); }
inline double frexp(double x, int* exponent) { return __builtin_frexp(x, exponent); }
inline float scalbn(float x, int exponent) { return __builtin_scalbnf(x, exponent); }
inline double scalbn(double x, int exponent) { return __builtin_scalbn(x, exponent); }
inline float ldexp(float x, int exponent) { return scalbn(x, exponent); }
inline double ldexp(double x, int exponent) { return scalbn(x, exponent); }
inline float rsqrt(float x) { return 1 / sqrt(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }

// The C library's own lgamma writes the sign to a global variable, which would be a race.
inline float lgamma(float x) {
  int sign;
  return __builtin_lgammaf_r(x, &sign);
}

inline double lgamma(double x) {
  int sign;
  return __builtin_lgamma_r(x, &sign);
}
