// What every call shares: one lock, its preconditions, refusal, and tables of handles.
#pragma once

#include <functional>
#include <map>

#include "cuda.h"

namespace standin {

enum class Needs { NOTHING, INIT, CONTEXT };

// Runs `body` under the driver's lock, and turns a refusal into a result and a line on stderr.
CUresult call(Needs needs, const std::function<void()>& body,
              const char* caller = __builtin_FUNCTION());

// Ends the call with `result`. An outcome that is no misuse has no `reason`, and is not printed.
[[noreturn]] void refuse(CUresult result, const char* reason = nullptr);

inline void require(bool holds, const char* reason, CUresult otherwise = CUDA_ERROR_INVALID_VALUE) {
  if (!holds) refuse(otherwise, reason);
}

template <class T>
T& output(T* pointer) {
  require(pointer, "the pointer for the result is null");
  return *pointer;
}

// A number that no handle of any kind has had.
std::uintptr_t new_handle();

template <class T>
class Handles {
 public:
  std::uintptr_t add(T value) { return live_.emplace(new_handle(), std::move(value)).first->first; }

  T& operator[](std::uintptr_t handle) {
    auto found = live_.find(handle);
    require(found != live_.end(), "a handle is not live, or is of another kind",
            CUDA_ERROR_INVALID_HANDLE);
    return found->second;
  }

  void remove(std::uintptr_t handle) {
    (*this)[handle];
    live_.erase(handle);
  }

 private:
  // Never destroyed, since other threads may call while the process exits.
  std::map<std::uintptr_t, T>& live_ = *new std::map<std::uintptr_t, T>;
};

}  // namespace standin
