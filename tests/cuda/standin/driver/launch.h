// Running a kernel. A library has either fibers.cpp with checks.cpp, or threads.cpp.
#pragma once

#include "cuda.h"
#include "kernel/runtime.h"

namespace standin {

struct Device;

constexpr Dim3 MAX_GRID{0x7fffffff, 65535, 65535};
constexpr unsigned MAX_THREADS = 256;  // Every kernel's launch bound.
constexpr std::size_t MAX_PARAMETER_SIZE = 4096;

struct Launch {
  const Device* device;
  const Kernel* kernel;
  Dim3 grid;
  unsigned threads;
  const void* parameter;

  std::uint64_t blocks() const { return std::uint64_t(grid.x) * grid.y * grid.z; }

  // Sets this thread's built-in variables, other than threadIdx.
  void enter(std::uint64_t block) const {
    gridDim = grid;
    blockDim = {threads, 1, 1};
    blockIdx = {unsigned(block % grid.x), unsigned(block / grid.x % grid.y),
                unsigned(block / grid.x / grid.y)};
  }
};

CUresult run(const Launch& launch);

// A barrier's site for messages. Null stands for the end of the kernel.
inline const char* describe(const char* site) { return site ? site : "the kernel's end"; }

}  // namespace standin
