// What only a GPU compiler understands. The tests' stand-in defines the same names for the host.
//
// Every kernel takes one struct, whose twin in `src/launch` has the same fields in the same order.
#pragma once

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned int;
using u64 = unsigned long long;
using i64 = long long;

#ifdef __CUDACC__
#define KERNEL(name, Params) \
  extern "C" __global__ void __launch_bounds__(256) name(const __grid_constant__ Params p)
#define INLINE __device__ __forceinline__
#define OUTLINE __device__ __noinline__

INLINE float half_to_float(u16 bits) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
}

INLINE u16 float_to_half(float value) {
  u16 bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
}
#endif

constexpr int MOST_THREADS = 256;

// Unrolled, so that small arrays stay in registers.
#define EACH(k, count) _Pragma("unroll") for (int k = 0; k < (count); k++)

INLINE i64 thread_number() { return i64(blockIdx.x) * blockDim.x + threadIdx.x; }

INLINE double infinity() { return __longlong_as_double(0x7ff0000000000000ll); }
