// The devices. Each has one context, its primary one.
#pragma once

#include <memory>
#include <set>
#include <vector>

#include "driver/arena.h"

namespace standin {

struct Stream;

struct Device {
  Device();

  // Whether a kernel here may touch the range: it is this device's, an enabled peer's, or pinned.
  bool reaches(Range range) const;

  // Refuses if work has failed here. As on a real device, that lasts for good.
  void check_health() const;

  Arena memory;
  CUcontext context = 0;  // 0 until retained.
  CUresult fault = CUDA_SUCCESS;
  std::set<const Device*> peers;
  std::shared_ptr<Stream> default_stream;
  std::vector<std::shared_ptr<Stream>> streams;  // The others, and destroyed ones with work left.
};

// Empty until cuInit succeeds.
const std::vector<Device*>& devices();

// The device of this thread's context. Refuses if there is none.
Device& current();

Arena& pinned_memory();

}  // namespace standin
