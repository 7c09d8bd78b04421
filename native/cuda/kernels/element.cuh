// Element types, and the conversions between them, which follow `nd4j_kernels::convert`.
//
// An element travels as its bits in a `u64`. The bits above its width are zero when it is loaded,
// and are ignored when it is stored.
#pragma once

#include "platform.cuh"

enum DType : i64 {
  BOOL = 1,
  F16 = 3,
  F32 = 5,
  F64 = 6,
  I8 = 7,
  I16 = 8,
  I32 = 9,
  I64 = 10,
  U8 = 11,
  U16 = 12,
  U32 = 13,
  U64 = 14,
  BF16 = 17,
};

INLINE bool is_floating(DType dtype) { return dtype == BF16 || (dtype >= F16 && dtype <= F64); }

// The 16-bit types, for kernels that are compiled for each floating type.
struct Half {
  u16 bits;
};
struct Bfloat {
  u16 bits;
};

INLINE float widened(Half x) { return half_to_float(x.bits); }
INLINE float widened(Bfloat x) { return __uint_as_float(u32(x.bits) << 16); }
INLINE float widened(float x) { return x; }
INLINE double widened(double x) { return x; }

template <class T>
using Wide = decltype(widened(T{}));

INLINE void narrow(float value, Half& to) { to.bits = float_to_half(value); }
INLINE void narrow(float value, float& to) { to = value; }
INLINE void narrow(double value, double& to) { to = value; }
INLINE void narrow(float value, Bfloat& to) {
  const u32 bits = __float_as_uint(value);
  to.bits = u16(isnan(value) ? bits >> 16 | 0x40 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

// Truncates, and sets the last bit if anything was lost. A second rounding is then harmless.
INLINE float to_odd(float value) { return value; }
INLINE float to_odd(double value) {
  const float nearest = float(value);
  const u32 rounded_away = fabs(double(nearest)) > fabs(value), inexact = double(nearest) != value;
  return __uint_as_float((__float_as_uint(nearest) - rounded_away) | inexact);
}
INLINE float to_odd(u64 magnitude) {
  float scale = 1;
  for (; magnitude >> 24; scale *= 2) magnitude = magnitude >> 1 | (magnitude & 1);
  return float(magnitude) * scale;
}

// Of any type but a floating one. UINT64 wraps.
INLINE i64 integer_of(u64 bits, DType dtype) {
  switch (dtype) {
    case BOOL: return bits != 0;
    case I8: return static_cast<signed char>(bits);
    case I16: return short(bits);
    case I32: return int(bits);
    default: return i64(bits);
  }
}

template <class F>
OUTLINE F decode_rare(u64 bits, DType dtype) {
  switch (dtype) {
    case F16: return widened(Half{u16(bits)});
    case BF16: return widened(Bfloat{u16(bits)});
    case U64: return F(bits);
    default: return F(integer_of(bits, dtype));
  }
}

template <class F, int N>
INLINE void decode(const u64 (&bits)[N], DType dtype, F (&values)[N]) {
  if (dtype == F32) {
    EACH(k, N) values[k] = __uint_as_float(u32(bits[k]));
  } else if (dtype == F64) {
    EACH(k, N) values[k] = F(__longlong_as_double(i64(bits[k])));
  } else {
    EACH(k, N) values[k] = decode_rare<F>(bits[k], dtype);
  }
}

template <class F>
INLINE F decode(u64 bits, DType dtype) {
  const u64 one[] = {bits};
  F value[1];
  decode(one, dtype, value);
  return value[0];
}

// As Java casts to a signed integer whose greatest value is `most`.
template <class F>
INLINE i64 saturated(F value, i64 most) {
  const F limit = F(u64(most) + 1);
  return isnan(value) ? 0 : value >= limit ? most : value <= -limit ? -most - 1 : i64(value);
}

template <class F>
OUTLINE u64 encode_rare(F value, DType dtype) {
  constexpr i64 INT_MOST = 0x7fffffff, LONG_MOST = 0x7fffffffffffffff;
  Bfloat short_form;
  switch (dtype) {
    case BOOL: return value != 0;
    case F16: return float_to_half(to_odd(value));
    case BF16: narrow(to_odd(value), short_form); return short_form.bits;
    case U64:
      if (value > 0) return value >= F(0x1p64) ? ~0ull : u64(value);
      return saturated(value, LONG_MOST);
    case U32:
    case I64: return saturated(value, LONG_MOST);
    default: return saturated(value, INT_MOST);
  }
}

template <class F>
INLINE u64 encode(F value, DType dtype) {
  if (dtype == F32) return __float_as_uint(float(value));
  return dtype == F64 ? u64(__double_as_longlong(value)) : encode_rare(value, dtype);
}

OUTLINE u64 converted(u64 bits, DType from, DType to) {
  if (from == to) return bits;
  if (from == F64 || to == F64) return encode(decode<double>(bits, from), to);
  if (is_floating(from) || to == F32 || to == F16) return encode(decode<float>(bits, from), to);
  const i64 whole = integer_of(bits, from);
  if (to != BF16) return to == BOOL ? whole != 0 : whole;
  const bool is_negative = whole < 0 && from != U64;
  return encode(is_negative ? -to_odd(0 - u64(whole)) : to_odd(u64(whole)), to);
}
