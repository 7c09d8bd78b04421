#include "driver/call.h"

#include <cstdio>
#include <mutex>

#include "driver/devices.h"

namespace standin {
namespace {

struct Refusal {
  CUresult result;
  const char* reason;
};

std::mutex lock;

}  // namespace

CUresult call(Needs needs, const std::function<void()>& body, const char* caller) {
  std::lock_guard guard(lock);
  try {
    if (needs != Needs::NOTHING) {
      require(!devices().empty(), "cuInit has not succeeded", CUDA_ERROR_NOT_INITIALIZED);
    }
    if (needs == Needs::CONTEXT) current().check_health();
    body();
    return CUDA_SUCCESS;
  } catch (const Refusal& refusal) {
    if (refusal.reason) {
      std::fprintf(stderr, "CUDA stand-in: %s: %s\n", caller, refusal.reason);
    }
    return refusal.result;
  } catch (const std::bad_alloc&) {
    return CUDA_ERROR_OUT_OF_MEMORY;
  }
}

void refuse(CUresult result, const char* reason) { throw Refusal{result, reason}; }

std::uintptr_t new_handle() {
  static std::uintptr_t last = 0x1000;
  return last += 16;
}

}  // namespace standin
