// Runs a kernel on the thread that waits for it, one block at a time.
//
// Each thread of a block has a fiber, which hands over to the next at a barrier. If the first
// thread ends without reaching a barrier, its fiber runs the others in a plain loop.

#include "driver/fibers.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <cstdarg>
#include <cstdio>

#include "driver/arena.h"

namespace standin {

Launch running;
Range stacks;

namespace {

constexpr std::size_t STACK_SIZE = 256 << 10;
constexpr std::size_t GUARD_SIZE = 64 << 10;

// The compiler's own setjmp saves three words, and makes no system call.
using Context = void* [5];

Context caller;
Context fibers[MAX_THREADS];
bool fibers_are_idle = false;

bool block_has_barriers;
const char* first_threads_site;
CUresult outcome;

[[noreturn, gnu::noipa]] void resume(Context context) { __builtin_longjmp(context, 1); }

[[gnu::noipa]] void hand_over(Context from, Context to) {
  if (!__builtin_setjmp(from)) resume(to);
}

// Brings this thread to a barrier, or to the kernel's end if `site` is null.
void arrive(const char* site) {
  unsigned thread = threadIdx.x;
  if (thread == 0) {
    first_threads_site = site;
    block_has_barriers = true;
  } else if (site != first_threads_site) {
    fail(CUDA_ERROR_LAUNCH_FAILED, "it waits at %s, but thread 0 at %s", describe(site),
         describe(first_threads_site));
  }
  unsigned next = thread + 1 == running.threads ? 0 : thread + 1;
  threadIdx.x = next;
  hand_over(fibers[thread], next == 0 && !site ? caller : fibers[next]);
}

// Not inlined, since the address of a thread-local variable differs from one launch to the next.
[[gnu::noipa]] void run_thread() {
  running.kernel->body(running.parameter);
  if (block_has_barriers) return arrive(nullptr);
  first_threads_site = nullptr;
  while (++threadIdx.x < running.threads) running.kernel->body(running.parameter);
  hand_over(fibers[0], caller);
}

void fiber_main(int thread) {
  hand_over(fibers[thread], caller);
  for (;;) run_thread();
}

[[gnu::noipa]] void start_fiber(unsigned thread) {
  char* bottom = reinterpret_cast<char*>(stacks.start) + thread * STACK_SIZE;
  mprotect(bottom, GUARD_SIZE, PROT_NONE);
  ucontext_t context;
  getcontext(&context);
  context.uc_link = nullptr;
  context.uc_stack.ss_sp = bottom;
  // Staggered, so that the tops of the stacks do not compete for the same sets of the cache.
  context.uc_stack.ss_size = STACK_SIZE - thread * 192;
  makecontext(&context, reinterpret_cast<void (*)()>(fiber_main), 1, thread);
  if (!__builtin_setjmp(caller)) setcontext(&context);
}

void start_fibers() {
  constexpr std::size_t SIZE = MAX_THREADS * STACK_SIZE;
  if (!stacks.start) stacks = {reinterpret_cast<std::uintptr_t>(reserve(SIZE)), SIZE};
  for (unsigned thread = 0; thread < MAX_THREADS; ++thread) start_fiber(thread);
  fibers_are_idle = true;
}

}  // namespace

void barrier(const char* site) { arrive(site); }

void fail(CUresult result, const char* format, ...) {
  char reason[512];
  std::va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(reason, sizeof reason, format, arguments);
  va_end(arguments);
  std::fprintf(stderr, "CUDA stand-in: %s of %s.cu, block (%u, %u), thread %u: %s\n",
               running.kernel->name, running.kernel->module, blockIdx.x, blockIdx.y, threadIdx.x,
               reason);
  outcome = result;
  fibers_are_idle = false;
  resume(caller);
}

CUresult run(const Launch& launch) {
  if (!fibers_are_idle) start_fibers();
  running = launch;
  outcome = CUDA_SUCCESS;
  // Backwards, to upset a kernel that relies on the order of its blocks.
  for (std::uint64_t block = launch.blocks(); block-- > 0 && !outcome;) {
    launch.enter(block);
    threadIdx.x = 0;
    block_has_barriers = false;
    hand_over(caller, fibers[0]);
  }
  return outcome;
}

}  // namespace standin
