// Runs a kernel for ThreadSanitizer: one block at a time, with a real thread for each of its own.
//
// This file is not instrumented, so the sanitizer sees only the order that is announced to it.
// Blocks that reach no barrier are left unordered, which shows races between them. The others
// must be ordered, because they reuse the same shared memory.

#include <linux/futex.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "driver/launch.h"

extern "C" void __tsan_acquire(void* address);
extern "C" void __tsan_release(void* address);

namespace standin {
namespace {

Launch running;
sem_t starts[MAX_THREADS];
sem_t done;

const char* sites[MAX_THREADS];
std::atomic<unsigned> arrived;
std::atomic<unsigned> generation;
thread_local bool block_has_barriers;

// Two, so that a slow thread does not acquire what a quick one has released for the next round.
long clocks[2];

void check_sites() {
  for (unsigned thread = 1; thread < running.threads; ++thread) {
    if (sites[thread] == sites[0]) continue;
    std::fprintf(stderr, "CUDA stand-in: %s: thread %u waits at %s, but thread 0 at %s\n",
                 running.kernel->name, thread, describe(sites[thread]), describe(sites[0]));
    std::abort();
  }
}

// Brings this thread to a barrier, or to the kernel's end if `site` is null.
void arrive(const char* site) {
  unsigned mine = generation;
  sites[threadIdx.x] = site;
  if (block_has_barriers) __tsan_release(&clocks[mine % 2]);
  unsigned threads = running.threads;
  if (++arrived == threads) {
    check_sites();
    arrived = 0;
    ++generation;
    syscall(SYS_futex, &generation, FUTEX_WAKE_PRIVATE, threads);
  }
  while (generation == mine) syscall(SYS_futex, &generation, FUTEX_WAIT_PRIVATE, mine, nullptr);
  if (block_has_barriers) __tsan_acquire(&clocks[mine % 2]);
}

void wait_for(sem_t& semaphore) {
  while (sem_wait(&semaphore) != 0) continue;
}

void work(unsigned worker) {
  for (;;) {
    wait_for(starts[worker]);
    for (std::uint64_t block = 0; block < running.blocks(); ++block) {
      running.enter(block);
      // Rotated, so that the same thread of two blocks is two real threads.
      threadIdx.x = (worker + block) % running.threads;
      block_has_barriers = false;
      running.kernel->body(running.parameter);
      arrive(nullptr);
    }
    sem_post(&done);
  }
}

}  // namespace

void barrier(const char* site) {
  block_has_barriers = true;
  arrive(site);
}

CUresult run(const Launch& launch) {
  static unsigned workers = 0;
  if (workers == 0) sem_init(&done, 0, 0);
  for (; workers < launch.threads; ++workers) {
    sem_init(&starts[workers], 0, 0);
    std::thread(work, workers).detach();
  }
  running = launch;
  for (unsigned worker = 0; worker < launch.threads; ++worker) sem_post(&starts[worker]);
  for (unsigned worker = 0; worker < launch.threads; ++worker) wait_for(done);
  return CUDA_SUCCESS;
}

}  // namespace standin
