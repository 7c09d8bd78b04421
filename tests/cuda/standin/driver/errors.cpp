// The names and descriptions of results. These calls need no cuInit.

#include "cuda.h"

namespace {

struct Error {
  CUresult result;
  const char* name;
  const char* text;
};

#define ENTRY(result, text) {result, #result, text}

constexpr Error ERRORS[] = {
    ENTRY(CUDA_SUCCESS, "no error"),
    ENTRY(CUDA_ERROR_INVALID_VALUE, "invalid argument"),
    ENTRY(CUDA_ERROR_OUT_OF_MEMORY, "out of memory"),
    ENTRY(CUDA_ERROR_NOT_INITIALIZED, "the driver is not initialised"),
    ENTRY(CUDA_ERROR_STUB_LIBRARY, "the driver is a stub library"),
    ENTRY(CUDA_ERROR_NO_DEVICE, "no device was found"),
    ENTRY(CUDA_ERROR_INVALID_DEVICE, "invalid device ordinal"),
    ENTRY(CUDA_ERROR_INVALID_CONTEXT, "invalid context"),
    ENTRY(CUDA_ERROR_INVALID_PTX, "the PTX did not compile"),
    ENTRY(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, "the PTX is newer than the driver"),
    ENTRY(CUDA_ERROR_INVALID_HANDLE, "invalid handle"),
    ENTRY(CUDA_ERROR_NOT_FOUND, "the name was not found"),
    ENTRY(CUDA_ERROR_ILLEGAL_ADDRESS, "an illegal address was accessed"),
    ENTRY(CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED, "peer access is already enabled"),
    ENTRY(CUDA_ERROR_PEER_ACCESS_NOT_ENABLED, "peer access is not enabled"),
    ENTRY(CUDA_ERROR_MISALIGNED_ADDRESS, "a misaligned address was accessed"),
    ENTRY(CUDA_ERROR_LAUNCH_FAILED, "a launch failed"),
    ENTRY(CUDA_ERROR_NOT_SUPPORTED, "the operation is not supported"),
    ENTRY(CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, "the library and the kernel's driver differ"),
    ENTRY(CUDA_ERROR_UNKNOWN, "unknown error"),
};

CUresult look_up(CUresult result, const char* Error::* field, const char** text) {
  if (!text) return CUDA_ERROR_INVALID_VALUE;
  *text = nullptr;
  for (const Error& error : ERRORS) {
    if (error.result == result) *text = error.*field;
  }
  return *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

}  // namespace

EXPORT CUresult cuGetErrorName(CUresult result, const char** name) {
  return look_up(result, &Error::name, name);
}

EXPORT CUresult cuGetErrorString(CUresult result, const char** text) {
  return look_up(result, &Error::text, text);
}
