// What a kernel that was compiled for the host needs from the driver.
#pragma once

namespace standin {

struct Dim3 {
  unsigned x, y, z;
};

// One kernel of one module. Constructing it makes it known to cuModuleGetFunction.
struct Kernel {
  using Body = void (*)(const void* parameter);

  Kernel(const char* module, const char* name, unsigned long parameter_size, Body body);

  const char* module;
  const char* name;
  unsigned long parameter_size;
  Body body;
  const Kernel* next;
};

// Waits for the block's other threads, which must all come to the same `site`.
void barrier(const char* site);

}  // namespace standin

[[gnu::tls_model("initial-exec")]] extern __thread standin::Dim3 threadIdx, blockIdx, blockDim,
    gridDim;
