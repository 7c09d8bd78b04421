#include "driver/arena.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "driver/call.h"

namespace standin {
namespace {

constexpr std::size_t JUNK_SIZE = 8 << 20;
constexpr std::size_t GRANULE = 512;
constexpr int READ_WRITE = PROT_READ | PROT_WRITE;

std::size_t round_up(std::size_t size, std::size_t unit) { return (size + unit - 1) / unit * unit; }

void must(bool succeeded, const char* action) {
  if (succeeded) return;
  std::perror(action);
  std::abort();
}

// A private mapping of this file reads as junk until written, and again after MADV_DONTNEED.
int junk_file() {
  static const int file = [] {
    int created = memfd_create("junk", MFD_CLOEXEC);
    std::vector<unsigned char> junk(JUNK_SIZE, 0xff);
    must(write(created, junk.data(), JUNK_SIZE) == JUNK_SIZE, "CUDA stand-in: write");
    return created;
  }();
  return file;
}

}  // namespace

void* reserve(std::size_t size) {
  void* start = mmap(nullptr, size, READ_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  must(start != MAP_FAILED, "CUDA stand-in: mmap");
  return start;
}

Arena::Arena(std::size_t capacity)
    : available_(capacity), span_(round_up(2 * capacity + (256 << 20), JUNK_SIZE)) {
  char* base = static_cast<char*>(reserve(span_));
  for (std::size_t offset = 0; offset < span_; offset += JUNK_SIZE) {
    int flags = MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE;
    must(mmap(base + offset, JUNK_SIZE, READ_WRITE, flags, junk_file(), 0) != MAP_FAILED,
         "CUDA stand-in: mmap");
  }
  cursor_ = base_ = reinterpret_cast<std::uintptr_t>(base);
  ends_ = static_cast<std::uintptr_t*>(reserve(span_ / PAGE * sizeof *ends_));
}

std::uintptr_t Arena::allocate(std::size_t size) {
  require(size > 0, "the size is 0");
  if (size > available_ || round_up(size, GRANULE) > available_) refuse(CUDA_ERROR_OUT_OF_MEMORY);
  std::size_t room = PAGE + round_up(size, PAGE);
  std::uintptr_t gap = find_gap(cursor_, room);
  if (!gap) gap = find_gap(base_, room);
  if (!gap) refuse(CUDA_ERROR_OUT_OF_MEMORY);
  std::uintptr_t start = gap + PAGE;
  sizes_[start] = size;
  mark(start, size, start + size);
  available_ -= round_up(size, GRANULE);
  cursor_ = gap + room;
  return start;
}

void Arena::free(std::uintptr_t start) {
  auto allocation = sizes_.extract(start);
  require(!allocation.empty(), "the address is not the start of a live allocation of this kind");
  std::size_t size = allocation.mapped();
  mark(start, size, 0);
  must(madvise(reinterpret_cast<void*>(start), size, MADV_DONTNEED) == 0, "CUDA stand-in: madvise");
  available_ += round_up(size, GRANULE);
}

// The first `size` free bytes at or after `from`, which is inside no allocation, or 0.
std::uintptr_t Arena::find_gap(std::uintptr_t from, std::size_t size) const {
  for (auto next = sizes_.lower_bound(from); next != sizes_.end(); ++next) {
    if (from + size + PAGE <= next->first) return from;
    from = next->first + round_up(next->second, PAGE);
  }
  return from + size + PAGE <= base_ + span_ ? from : 0;
}

void Arena::mark(std::uintptr_t start, std::size_t size, std::uintptr_t end) {
  std::fill_n(ends_ + (start - base_) / PAGE, round_up(size, PAGE) / PAGE, end);
}

}  // namespace standin
