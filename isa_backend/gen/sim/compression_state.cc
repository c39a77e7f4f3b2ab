#include "isa_backend/gen/sim/compression_state.h"

#include <algorithm>

namespace heddle::gen::sim {

bool CompressionState::Admit(Access access, uint64_t offset, uint64_t bytes) {
  if (access == Access::kCompressedRead) return true;
  const std::lock_guard lock(mutex_);
  is_compressed_.resize(object_bytes_);
  const auto first = is_compressed_.begin() + offset;
  if (access == Access::kOther) return std::count(first, first + bytes, true) == 0;
  std::fill_n(first, bytes, access == Access::kCompressedWrite);
  if (access == Access::kCompressedWrite) has_been_compressed_ = true;
  return true;
}

}  // namespace heddle::gen::sim
