// Arrays of any type and strides. The type is a run-time value, which a whole launch shares.
#pragma once

#include "element.cuh"
#include "walk.cuh"

// Elements that are reached by their offsets. With no address, every one of them is `bits`.
struct Elements {
  char* address;
  u64 bits;
  DType dtype;
  i64 width;

  // All the loads are issued before any is awaited.
  template <int N>
  INLINE void fetch(const i64 (&offsets)[N], u64 (&found)[N]) const {
    if (!address) {
      EACH(k, N) found[k] = bits;
    } else if (width == 4) {
      EACH(k, N) found[k] = reinterpret_cast<u32*>(address)[offsets[k]];
    } else if (width == 8) {
      EACH(k, N) found[k] = reinterpret_cast<u64*>(address)[offsets[k]];
    } else if (width == 2) {
      EACH(k, N) found[k] = reinterpret_cast<u16*>(address)[offsets[k]];
    } else {
      EACH(k, N) found[k] = reinterpret_cast<u8*>(address)[offsets[k]];
    }
  }

  INLINE u64 bits_at(i64 offset) const {
    const i64 offsets[] = {offset};
    u64 found[1];
    fetch(offsets, found);
    return found[0];
  }

  INLINE void set_bits(i64 offset, u64 value) const {
    if (width == 4) {
      reinterpret_cast<u32*>(address)[offset] = u32(value);
    } else if (width == 8) {
      reinterpret_cast<u64*>(address)[offset] = value;
    } else if (width == 2) {
      reinterpret_cast<u16*>(address)[offset] = u16(value);
    } else {
      reinterpret_cast<u8*>(address)[offset] = u8(value);
    }
  }

  template <class F>
  INLINE F at(i64 offset) const {
    return decode<F>(bits_at(offset), dtype);
  }

  template <class F>
  INLINE void set(i64 offset, F value) const {
    set_bits(offset, encode(value, dtype));
  }
};

// The elements that one thread takes at a time. Only the first `count` exist, and the others repeat
// the first, so that loads need no test.
template <int N>
struct Items {
  i64 numbers[N];
  int count;
};

constexpr int ITEMS = 4;

// Neighbouring threads get neighbouring elements.
INLINE Items<ITEMS> own_items(i64 len) {
  const i64 first = i64(blockIdx.x) * blockDim.x * ITEMS + threadIdx.x;
  Items<ITEMS> items{};
  EACH(k, ITEMS) {
    const i64 number = first + i64(k) * blockDim.x;
    items.count += number < len;
    items.numbers[k] = number < len ? number : first;
  }
  return items;
}

// Elements that are reached by their numbers.
struct Operand {
  Elements elements;
  Walk<1> walk;

  template <int N>
  INLINE void fetch(const Items<N>& items, u64 (&bits)[N], i64 start = 0) const {
    Items<N> offsets = items;
    locate_each(walk, start, offsets.numbers);
    elements.fetch(offsets.numbers, bits);
  }

  template <int N>
  INLINE void store(const Items<N>& items, const u64 (&bits)[N]) const {
    Items<N> offsets = items;
    locate_each(walk, 0, offsets.numbers);
    EACH(k, N) {
      if (k < items.count) elements.set_bits(offsets.numbers[k], bits[k]);
    }
  }

  template <class F, int N>
  INLINE void read(const Items<N>& items, F (&values)[N], i64 start = 0) const {
    u64 bits[N];
    fetch(items, bits, start);
    decode(bits, elements.dtype, values);
  }

  template <class F, int N>
  INLINE void write(const Items<N>& items, const F (&values)[N]) const {
    u64 bits[N];
    EACH(k, N) bits[k] = encode(values[k], elements.dtype);
    store(items, bits);
  }

  template <class F>
  INLINE F at(i64 number, i64 start = 0) const {
    return elements.at<F>(start + offset_of(walk, number));
  }

  template <class F>
  INLINE void set(i64 number, F value, i64 start = 0) const {
    elements.set(start + offset_of(walk, number), value);
  }
};
