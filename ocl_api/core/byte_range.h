#pragma once

#include <cstdint>

namespace heddle::ocl {

struct ByteRange {
  uint64_t offset = 0;
  uint64_t size = 0;

  uint64_t end() const { return offset + size; }
  bool Overlaps(const ByteRange& other) const { return offset < other.end() && other.offset < end(); }
  bool operator==(const ByteRange&) const = default;
};

}  // namespace heddle::ocl
