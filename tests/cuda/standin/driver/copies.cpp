// Work whose ranges are known beforehand: copies, fills and a library's. The ranges are checked
// when it is queued, and again when it runs.

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "driver/call.h"
#include "driver/streams.h"

namespace standin {
namespace {

enum class Place { HOST, DEVICE, EITHER };

// Null for pageable host memory.
const Arena* arena_of(std::uintptr_t address) {
  for (const Device* device : devices()) {
    if (device->memory.spans(address)) return &device->memory;
  }
  return pinned_memory().spans(address) ? &pinned_memory() : nullptr;
}

bool is_live(Range range) {
  const Arena* arena = arena_of(range.start);
  return arena ? arena->holds(range) : range.start != 0;
}

Place locate(Range range, Place expected) {
  const Arena* arena = arena_of(range.start);
  Place place = arena && arena != &pinned_memory() ? Place::DEVICE : Place::HOST;
  require(expected == Place::EITHER || expected == place, "an address is on the wrong side");
  require(is_live(range), "a range is not within one live allocation");
  return place;
}

void push(Stream& stream, std::vector<Range> ranges, std::function<void()> work) {
  stream.push([ranges = std::move(ranges), work = std::move(work)] {
    if (!std::ranges::all_of(ranges, is_live)) {
      std::fputs("CUDA stand-in: memory was freed before the work that uses it ran\n", stderr);
      return CUDA_ERROR_ILLEGAL_ADDRESS;
    }
    work();
    return CUDA_SUCCESS;
  });
}

void copy(std::uintptr_t to, Place to_place, std::uintptr_t from, Place from_place,
          std::size_t size, CUstream handle) {
  Stream& stream = *any_stream(handle);
  if (size == 0) return;
  to_place = locate({to, size}, to_place);
  from_place = locate({from, size}, from_place);
  require(std::max(to, from) - std::min(to, from) >= size, "the ranges overlap");
  char* target = reinterpret_cast<char*>(to);
  const char* source = reinterpret_cast<const char*>(from);
  if (to_place == Place::HOST && from_place == Place::HOST) {
    stream.finish();
    std::memcpy(target, source, size);
  } else if (arena_of(from)) {
    // Even into pageable memory: that copy only "might be" synchronous.
    push(stream, {{to, size}, {from, size}}, [=] { std::memcpy(target, source, size); });
  } else {
    push(stream, {{to, size}}, [=, staged = std::vector(source, source + size)] {
      std::memcpy(target, staged.data(), size);
    });
  }
}

template <class T>
void fill(CUdeviceptr address, T value, std::size_t count, CUstream handle) {
  Stream& stream = *any_stream(handle);
  if (count == 0) return;
  Range range{address, count * sizeof value};
  require(address % sizeof value == 0, "the address is misaligned");
  require(count <= SIZE_MAX / sizeof value && stream.device.reaches(range),
          "the range is not within one allocation that the stream's device can reach");
  push(stream, {range}, [=] { std::fill_n(reinterpret_cast<T*>(address), count, value); });
}

}  // namespace

EXPORT CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, std::size_t size, CUstream stream) {
  return call(Needs::CONTEXT, [&] { copy(to, Place::EITHER, from, Place::EITHER, size, stream); });
}

EXPORT CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, std::uintptr_t from, std::size_t size,
                                     CUstream stream) {
  return call(Needs::CONTEXT, [&] { copy(to, Place::DEVICE, from, Place::HOST, size, stream); });
}

EXPORT CUresult cuMemcpyDtoHAsync_v2(std::uintptr_t to, CUdeviceptr from, std::size_t size,
                                     CUstream stream) {
  return call(Needs::CONTEXT, [&] { copy(to, Place::HOST, from, Place::DEVICE, size, stream); });
}

EXPORT CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, std::size_t size,
                                     CUstream stream) {
  return call(Needs::CONTEXT, [&] { copy(to, Place::DEVICE, from, Place::DEVICE, size, stream); });
}

EXPORT CUresult cuMemsetD8Async(CUdeviceptr address, std::uint8_t value, std::size_t count,
                                CUstream stream) {
  return call(Needs::CONTEXT, [&] { fill(address, value, count, stream); });
}

EXPORT CUresult cuMemsetD16Async(CUdeviceptr address, std::uint16_t value, std::size_t count,
                                 CUstream stream) {
  return call(Needs::CONTEXT, [&] { fill(address, value, count, stream); });
}

EXPORT CUresult cuMemsetD32Async(CUdeviceptr address, std::uint32_t value, std::size_t count,
                                 CUstream stream) {
  return call(Needs::CONTEXT, [&] { fill(address, value, count, stream); });
}

EXPORT CUresult standin_enqueue(CUstream stream, const std::vector<Range>& ranges,
                                const std::function<void()>& work) {
  return call(Needs::CONTEXT, [&] {
    for (Range range : ranges) {
      require(current().reaches(range),
              "an operand is not within one allocation that this device can reach");
    }
    push(own_stream(stream), ranges, work);
  });
}

}  // namespace standin
