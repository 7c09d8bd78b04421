// Start-up, and the calls about devices and contexts.

#include "driver/devices.h"

#include <algorithm>
#include <cstdio>

#include "driver/call.h"
#include "driver/launch.h"
#include "driver/settings.h"
#include "driver/streams.h"

namespace standin {
namespace {

std::vector<Device*>& all = *new std::vector<Device*>;
thread_local Device* bound = nullptr;

Device& numbered(CUdevice ordinal) {
  require(std::size_t(ordinal) < all.size(), "there is no such device", CUDA_ERROR_INVALID_DEVICE);
  return *all[ordinal];
}

Device& owner(CUcontext context) {
  for (Device* device : all) {
    if (context && device->context == context) return *device;
  }
  refuse(CUDA_ERROR_INVALID_CONTEXT, "there is no such context");
}

int value_of(CUdevice_attribute attribute) {
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR:
      return 1024;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X:
      return MAX_GRID.x;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y:
      return MAX_GRID.y;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z:
      return MAX_GRID.z;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK:
      return 48 << 10;
    case CU_DEVICE_ATTRIBUTE_WARP_SIZE:
      return 32;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
      return settings().multiprocessors;
    case CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING:
      return 1;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
      return settings().capability / 10;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
      return settings().capability % 10;
  }
  refuse(CUDA_ERROR_INVALID_VALUE, "the stand-in lacks this attribute");
}

}  // namespace

Device::Device()
    : memory(settings().memory), default_stream(std::make_shared<Stream>(*this, true)) {}

bool Device::reaches(Range range) const {
  for (const Device* peer : peers) {
    if (peer->memory.holds(range)) return true;
  }
  return memory.holds(range) || pinned_memory().holds(range);
}

void Device::check_health() const {
  if (fault) refuse(fault);
}

const std::vector<Device*>& devices() { return all; }

Device& current() {
  require(bound, "this thread has no current context", CUDA_ERROR_INVALID_CONTEXT);
  return *bound;
}

Arena& pinned_memory() {
  static Arena& arena = *new Arena(std::max<std::size_t>(settings().memory, 64 << 20));
  return arena;
}

EXPORT CUresult cuInit(unsigned flags) {
  return call(Needs::NOTHING, [&] {
    require(flags == 0, "the flags are not 0");
    if (settings().init_result) refuse(settings().init_result);
    if (settings().devices == 0) refuse(CUDA_ERROR_NO_DEVICE);
    while (int(all.size()) < settings().devices) all.push_back(new Device);
  });
}

EXPORT CUresult cuDriverGetVersion(int* version) {
  return call(Needs::NOTHING, [&] { output(version) = settings().driver_version; });
}

EXPORT CUresult cuDeviceGetCount(int* count) {
  return call(Needs::INIT, [&] { output(count) = all.size(); });
}

EXPORT CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return call(Needs::INIT, [&] {
    numbered(ordinal);
    output(device) = ordinal;
  });
}

EXPORT CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
  return call(Needs::INIT, [&] {
    numbered(device);
    require(length > 0, "the length is not positive");
    std::snprintf(&output(name), length, "Stand-in GPU %d", device);
  });
}

EXPORT CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return call(Needs::INIT, [&] {
    numbered(device);
    output(value) = value_of(attribute);
  });
}

EXPORT CUresult cuDeviceTotalMem_v2(std::size_t* bytes, CUdevice device) {
  return call(Needs::INIT, [&] {
    numbered(device);
    output(bytes) = settings().memory;
  });
}

EXPORT CUresult cuDeviceCanAccessPeer(int* can, CUdevice device, CUdevice peer) {
  return call(Needs::INIT, [&] { output(can) = &numbered(device) != &numbered(peer); });
}

EXPORT CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice ordinal) {
  return call(Needs::INIT, [&] {
    Device& device = numbered(ordinal);
    if (!device.context) device.context = new_handle();
    output(context) = device.context;
  });
}

EXPORT CUresult cuCtxSetCurrent(CUcontext context) {
  return call(Needs::INIT, [&] { bound = context ? &owner(context) : nullptr; });
}

EXPORT CUresult cuCtxGetCurrent(CUcontext* context) {
  return call(Needs::INIT, [&] { output(context) = bound ? bound->context : 0; });
}

EXPORT CUresult cuCtxSynchronize() {
  return call(Needs::CONTEXT, [] { finish(current()); });
}

EXPORT CUresult cuCtxEnablePeerAccess(CUcontext context, unsigned flags) {
  return call(Needs::CONTEXT, [&] {
    require(flags == 0, "the flags are not 0");
    Device& peer = owner(context);
    require(&peer != &current(), "a context is not its own peer", CUDA_ERROR_INVALID_CONTEXT);
    if (!current().peers.insert(&peer).second) refuse(CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED);
  });
}

EXPORT CUresult cuCtxDisablePeerAccess(CUcontext context) {
  return call(Needs::CONTEXT, [&] {
    if (!current().peers.erase(&owner(context))) refuse(CUDA_ERROR_PEER_ACCESS_NOT_ENABLED);
  });
}

}  // namespace standin
