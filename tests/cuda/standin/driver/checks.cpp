// Answers the calls that the compiler's sanitizers put before a kernel's loads and stores.

#include "driver/devices.h"
#include "driver/fibers.h"

// The linker's marks for the ends of this library, which holds constants, shared memory and the
// kernel's parameter.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[], _end[];

namespace standin {
namespace {

struct SourceLocation {
  const char* file;
  unsigned line, column;
};

[[gnu::noinline]] void check_elsewhere(Range range, const char* verb) {
  if (running.device->reaches(range)) return;
  fail(CUDA_ERROR_ILLEGAL_ADDRESS, "it %s %zu bytes at %#zx, %s", verb, range.size, range.start,
       running.device->memory.spans(range.start) ? "outside every live allocation"
                                                 : "which is not this device's memory");
}

inline void check(Range range, const char* verb) {
  auto library = reinterpret_cast<std::uintptr_t>(__ehdr_start);
  bool is_local = range.start - library < reinterpret_cast<std::uintptr_t>(_end) - library ||
                  range.start - stacks.start < stacks.size;
  if (!is_local && !running.device->memory.holds(range)) check_elsewhere(range, verb);
}

}  // namespace

#define CHECK_ACCESSES_OF(size)                                                       \
  void __asan_load##size(std::uintptr_t address) { check({address, size}, "reads"); } \
  void __asan_store##size(std::uintptr_t address) { check({address, size}, "writes"); }

extern "C" {

CHECK_ACCESSES_OF(1)
CHECK_ACCESSES_OF(2)
CHECK_ACCESSES_OF(4)
CHECK_ACCESSES_OF(8)
CHECK_ACCESSES_OF(16)

void __asan_loadN(std::uintptr_t address, std::size_t size) { check({address, size}, "reads"); }
void __asan_storeN(std::uintptr_t address, std::size_t size) { check({address, size}, "writes"); }

void __asan_handle_no_return() {}
void __asan_before_dynamic_init(const char*) {}
void __asan_after_dynamic_init() {}

void __ubsan_handle_type_mismatch_v1_abort(const SourceLocation* at, std::uintptr_t address) {
  fail(CUDA_ERROR_MISALIGNED_ADDRESS, "%#zx is misaligned at %s:%u", address, at->file, at->line);
}

void __ubsan_handle_out_of_bounds_abort(const SourceLocation* at, std::uintptr_t) {
  fail(CUDA_ERROR_ILLEGAL_ADDRESS, "an index is outside its array at %s:%u", at->file, at->line);
}

}  // extern "C"

}  // namespace standin
