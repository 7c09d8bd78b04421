// Modules and launches. The PTX is not run: it names the host's build of each kernel, and must
// agree with it.

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <set>
#include <string>

#include "driver/call.h"
#include "driver/launch.h"
#include "driver/settings.h"
#include "driver/streams.h"

__thread standin::Dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace standin {
namespace {

struct Module {
  const Device* device;
  std::string name;
  std::map<std::string, std::size_t> parameter_sizes;
};

struct Function {
  const Device* device;
  const Kernel* kernel;
};

const Kernel* kernels = nullptr;
Handles<Module> modules;
Handles<Function> functions;

// If it is asked to, this fails a process that exits without having launched every kernel.
struct Census {
  // Never destroyed, since other threads may still launch while the process exits.
  std::set<const Kernel*>& launched = *new std::set<const Kernel*>;

  ~Census() {
    if (!std::getenv("CUDA_STANDIN_EVERY_KERNEL")) return;
    int missed = 0;
    for (const Kernel* kernel = kernels; kernel; kernel = kernel->next) {
      if (launched.contains(kernel)) continue;
      std::fprintf(stderr, "CUDA stand-in: %s of %s never ran\n", kernel->name, kernel->module);
      missed++;
    }
    if (missed > 0) std::_Exit(EXIT_FAILURE);
  }
} census;

// Reads the short declaration at `text` as sscanf does.
void scan(const char* text, const char* format, auto*... fields) {
  require(text, "the PTX lacks a directive", CUDA_ERROR_INVALID_PTX);
  std::string head(text, strnlen(text, 1024));
  require(std::sscanf(head.c_str(), format, fields...) == sizeof...(fields),
          "the PTX is not as ptx.py writes it", CUDA_ERROR_INVALID_PTX);
}

Module parse(const char* ptx) {
  char name[256];
  scan(ptx, "// Compiled from %255[^.]", name);
  Module module{&current(), name, {}};

  int major, minor, target;
  scan(std::strstr(ptx, "\n.version"), " .version %d.%d .target sm_%d", &major, &minor, &target);
  // PTX 8.0 came with CUDA 12.0.
  require((major + 4) * 1000 + minor * 10 <= settings().driver_version,
          "the PTX is newer than the driver", CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
  require(target <= settings().capability, "the PTX is for a later device", CUDA_ERROR_INVALID_PTX);

  for (const char* at = ptx; (at = std::strstr(at, ".entry ")); ++at) {
    std::size_t size;
    char end;
    scan(at, ".entry %255[^(]( .param .align %*d .b8 %*[^[][%zu] %c", name, &size, &end);
    require(end == ')' && size <= MAX_PARAMETER_SIZE, "a kernel takes more than one small struct",
            CUDA_ERROR_INVALID_PTX);
    module.parameter_sizes[name] = size;
  }
  return module;
}

const Kernel& find(const Module& module, const std::string& name) {
  auto entry = module.parameter_sizes.find(name);
  if (entry == module.parameter_sizes.end()) refuse(CUDA_ERROR_NOT_FOUND);
  for (const Kernel* kernel = kernels; kernel; kernel = kernel->next) {
    if (name != kernel->name || module.name != kernel->module) continue;
    require(kernel->parameter_size == entry->second,
            "the parameter has one size in the PTX and another on the host: is either stale?",
            CUDA_ERROR_INVALID_PTX);
    return *kernel;
  }
  refuse(CUDA_ERROR_INVALID_PTX, "the kernel is in the PTX but not on the host: is either stale?");
}

bool within(unsigned size, unsigned limit) { return size >= 1 && size <= limit; }

}  // namespace

Kernel::Kernel(const char* module, const char* name, unsigned long parameter_size, Body body)
    : module(module), name(name), parameter_size(parameter_size), body(body), next(kernels) {
  kernels = this;
}

EXPORT CUresult cuModuleLoadData(CUmodule* handle, const char* ptx) {
  return call(Needs::CONTEXT, [&] {
    require(ptx, "the image is null");
    output(handle) = modules.add(parse(ptx));
  });
}

EXPORT CUresult cuModuleGetFunction(CUfunction* handle, CUmodule module_handle, const char* name) {
  return call(Needs::CONTEXT, [&] {
    require(name, "the name is null");
    const Module& module = modules[module_handle];
    require(module.device == &current(), "the module is another context's",
            CUDA_ERROR_INVALID_HANDLE);
    output(handle) = functions.add({module.device, &find(module, name)});
  });
}

EXPORT CUresult cuLaunchKernel(CUfunction handle, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                               unsigned block_x, unsigned block_y, unsigned block_z,
                               unsigned shared_bytes, CUstream stream, void** parameters,
                               void** extra) {
  return call(Needs::CONTEXT, [&] {
    Function function = functions[handle];
    require(function.device == &current(), "the function is another context's",
            CUDA_ERROR_INVALID_HANDLE);
    require(within(grid_x, MAX_GRID.x) && within(grid_y, MAX_GRID.y) && within(grid_z, MAX_GRID.z),
            "the grid is empty or too large");
    require(within(block_x, MAX_THREADS), "the block is empty or too large");
    require(block_y == 1 && block_z == 1 && shared_bytes == 0 && !extra,
            "the stand-in has only blocks of one dimension, static shared memory and kernelParams");
    require(parameters && parameters[0], "the parameter is null");
    census.launched.insert(function.kernel);
    const char* bytes = static_cast<const char*>(parameters[0]);
    std::vector copy(bytes, bytes + function.kernel->parameter_size);
    own_stream(stream).push([=, copy = std::move(copy)] {
      // In the library's own data, which checks.cpp lets a kernel touch.
      alignas(64) static char parameter[MAX_PARAMETER_SIZE];
      std::memcpy(parameter, copy.data(), copy.size());
      return run({function.device, function.kernel, {grid_x, grid_y, grid_z}, block_x, parameter});
    });
  });
}

}  // namespace standin
