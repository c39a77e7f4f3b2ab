#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "ocl_api/core/byte_range.h"

namespace heddle::ocl {

// Which of a buffer's replicas hold the current value of each byte. It goes by ranges because devices may write to
// different sub-buffers at once.
class Residency {
 public:
  struct Gap {
    ByteRange range;
    size_t source = 0;  // A replica that has these bytes.

    bool operator==(const Gap&) const = default;
  };

  // The parts of `range` that `replica` lacks. Bytes that were never written are lacked by none.
  std::vector<Gap> Gaps(size_t replica, ByteRange range) const;

  void MarkCopied(size_t replica, ByteRange range) { Update(range, ~uint64_t{0}, uint64_t{1} << replica); }
  void MarkWritten(size_t replica, ByteRange range) { Update(range, 0, uint64_t{1} << replica); }

 private:
  void Update(ByteRange range, uint64_t keep, uint64_t add);

  // From the offset where a run starts to its set of replicas. Neighbouring runs differ.
  std::map<uint64_t, uint64_t> runs_ = {{0, 0}};
};

}  // namespace heddle::ocl
