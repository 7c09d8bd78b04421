#include "driver/settings.h"

#include <cstdio>
#include <cstdlib>

namespace standin {
namespace {

double number(const char* variable, double otherwise) {
  const char* text = std::getenv(variable);
  if (!text) return otherwise;
  char* end;
  double value = std::strtod(text, &end);
  if (end == text || *end || !(value >= 0)) {
    std::fprintf(stderr, "CUDA stand-in: %s cannot be '%s'\n", variable, text);
    std::abort();
  }
  return value;
}

}  // namespace

const Settings& settings() {
  static const Settings chosen{
      .devices = int(number("CUDA_STANDIN_DEVICES", 2)),
      .memory = std::size_t(number("CUDA_STANDIN_MEMORY", 4ull << 30)),
      .capability = int(number("CUDA_STANDIN_CAPABILITY", 75)),
      .multiprocessors = int(number("CUDA_STANDIN_MULTIPROCESSORS", 3)),
      .driver_version = int(number("CUDA_STANDIN_DRIVER_VERSION", 12000)),
      .init_result = CUresult(int(number("CUDA_STANDIN_INIT_RESULT", CUDA_SUCCESS))),
  };
  return chosen;
}

}  // namespace standin
