// The part of CUDA C++ that the kernels use, for a host compiler. It is included before each
// module and, like NVRTC, brings in no standard header.
#pragma once

#include "kernel/mathematics.h"
#include "kernel/runtime.h"

#define STANDIN_QUOTE(text) #text
#define STANDIN_TEXT(text) STANDIN_QUOTE(text)

#define STANDIN_KERNEL(name, ...)                                        \
  static void name(const __VA_ARGS__& p);                                \
  static const standin::Kernel standin_##name(                           \
      STANDIN_MODULE, #name, sizeof(__VA_ARGS__),                        \
      [](const void* p) { name(*static_cast<const __VA_ARGS__*>(p)); }); \
  static void name(const __VA_ARGS__& p)

#define KERNEL(name, ...) STANDIN_KERNEL(name, __VA_ARGS__)
#define INLINE inline
#define OUTLINE __attribute__((noinline))

// One block runs at a time.
#define __shared__ static
#define __syncthreads() standin::barrier(__FILE__ ":" STANDIN_TEXT(__LINE__))

inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return static_cast<unsigned __int128>(a) * b >> 64;
}

inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }

inline float half_to_float(unsigned short x) { return __builtin_bit_cast(_Float16, x); }

// The GPU's conversion gives one NaN for all.
inline unsigned short float_to_half(float x) {
  return isnan(x) ? 0x7fff : __builtin_bit_cast(unsigned short, static_cast<_Float16>(x));
}
