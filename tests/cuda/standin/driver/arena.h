// The addresses of one device, or of pinned host memory.
//
// New memory holds bytes of 0xff, which are NaN in every floating type, and costs nothing until it
// is written. Allocations are a page apart, and a freed address is reused as late as possible.
#pragma once

#include <map>

#include "library.h"

namespace standin {

class Arena {
 public:
  explicit Arena(std::size_t capacity);
  Arena(const Arena&) = delete;

  std::uintptr_t allocate(std::size_t size);
  void free(std::uintptr_t start);
  std::size_t available() const { return available_; }

  // Whether the address is this arena's, allocated or not.
  bool spans(std::uintptr_t address) const { return address - base_ < span_; }

  // Whether the range lies within one live allocation.
  bool holds(Range range) const {
    if (!spans(range.start)) return false;
    std::uintptr_t end = ends_[(range.start - base_) / PAGE];
    return range.start < end && range.size <= end - range.start;
  }

 private:
  static constexpr std::size_t PAGE = 4096;

  std::uintptr_t find_gap(std::uintptr_t from, std::size_t size) const;
  void mark(std::uintptr_t start, std::size_t size, std::uintptr_t end);

  std::size_t available_;
  std::size_t span_;
  std::uintptr_t base_;
  std::uintptr_t cursor_;
  std::uintptr_t* ends_;  // For each page, where its allocation ends, or 0.
  std::map<std::uintptr_t, std::size_t> sizes_;
};

// Reserves zeroed memory that costs nothing until it is touched.
void* reserve(std::size_t size);

}  // namespace standin
