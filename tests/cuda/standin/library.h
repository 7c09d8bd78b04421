// How the stand-in for cuBLAS puts work on a stream of the stand-in for the driver.
#pragma once

#include <functional>
#include <vector>

#include "cuda.h"

namespace standin {

struct Range {
  std::uintptr_t start;
  std::size_t size;
};

}  // namespace standin

// Queues `work`, which touches only `ranges`, on a stream of the current context.
EXPORT CUresult standin_enqueue(CUstream stream, const std::vector<standin::Range>& ranges,
                                const std::function<void()>& work);
