#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

namespace heddle::gen::sim {

// Which bytes of a buffer object were last written through a surface with compression on. They are stored as they are,
// but on hardware no other kind of access could make sense of them.
class CompressionState {
 public:
  enum class Access : uint8_t {
    kCompressedRead,
    kCompressedWrite,
    kPlainWrite,  // Through a buffer surface with compression off, which is how bytes are resolved.
    kOther,
  };

  explicit CompressionState(uint64_t object_bytes) : object_bytes_(object_bytes) {}

  bool has_been_compressed() const { return has_been_compressed_.load(std::memory_order_relaxed); }

  // Notes the access, or returns false if it needs the bytes resolved and they are not.
  bool Admit(Access access, uint64_t offset, uint64_t bytes);

 private:
  const uint64_t object_bytes_;
  std::atomic<bool> has_been_compressed_ = false;
  std::mutex mutex_;
  std::vector<bool> is_compressed_;
};

}  // namespace heddle::gen::sim
