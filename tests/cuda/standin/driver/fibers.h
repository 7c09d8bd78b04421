// What the checks of a kernel's accesses need from the fibers that run it.
#pragma once

#include "driver/launch.h"
#include "library.h"

namespace standin {

// The launch that is running.
extern Launch running;

// The stacks of all the fibers.
extern Range stacks;

// Prints why, abandons the running launch, and makes `result` its outcome.
[[noreturn, gnu::cold, gnu::format(printf, 2, 3)]] void fail(CUresult result, const char* format,
                                                             ...);

}  // namespace standin
