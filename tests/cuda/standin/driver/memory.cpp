// The calls that allocate and free.

#include "driver/call.h"
#include "driver/settings.h"
#include "driver/streams.h"

namespace standin {

EXPORT CUresult cuMemGetInfo_v2(std::size_t* available, std::size_t* total) {
  return call(Needs::CONTEXT, [&] {
    output(available) = current().memory.available();
    output(total) = settings().memory;
  });
}

EXPORT CUresult cuMemAlloc_v2(CUdeviceptr* address, std::size_t size) {
  return call(Needs::CONTEXT, [&] { output(address) = current().memory.allocate(size); });
}

// Waits for the device that owns the memory, as the real driver does.
EXPORT CUresult cuMemFree_v2(CUdeviceptr address) {
  return call(Needs::CONTEXT, [&] {
    for (Device* device : devices()) {
      if (!device->memory.spans(address)) continue;
      finish(*device);
      return device->memory.free(address);
    }
    refuse(CUDA_ERROR_INVALID_VALUE, "the address is not a device's");
  });
}

EXPORT CUresult cuMemHostAlloc(std::uintptr_t* address, std::size_t size, unsigned flags) {
  constexpr unsigned PORTABLE = 1, DEVICEMAP = 2, WRITECOMBINED = 4;
  return call(Needs::CONTEXT, [&] {
    require(!(flags & ~(PORTABLE | DEVICEMAP | WRITECOMBINED)), "the flags are unknown");
    output(address) = pinned_memory().allocate(size);
  });
}

// No wait is documented, so queued work that uses the memory will fail.
EXPORT CUresult cuMemFreeHost(std::uintptr_t address) {
  return call(Needs::CONTEXT, [&] { pinned_memory().free(address); });
}

}  // namespace standin
