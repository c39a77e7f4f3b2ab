#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "isa_backend/gen/sim/compression_state.h"
#include "platform/drm/i915.h"

namespace heddle::gen::sim {

// The buffer objects of one render node. The methods that take an ioctl's argument return 0 or an errno value.
//
// The driver's own objects lie in one sparse file, so that mapping one needs nothing but mmap.
class GemObjects {
 public:
  struct Object {
    std::byte* data = nullptr;
    uint64_t bytes = 0;
    std::optional<uint64_t> file_offset;  // Absent for a user pointer.
    std::unique_ptr<CompressionState> compression = std::make_unique<CompressionState>(bytes);
  };

  // Takes over `file`, which is empty and can grow.
  explicit GemObjects(int file) : file_(file) {}
  GemObjects(const GemObjects&) = delete;
  GemObjects& operator=(const GemObjects&) = delete;
  ~GemObjects();

  int file() const { return file_; }
  const Object* Find(uint32_t handle) const;

  int Create(drm_i915_gem_create& request);
  int Wrap(drm_i915_gem_userptr& request);
  int Close(const drm_gem_close& request);
  int Map(drm_i915_gem_mmap& request) const;
  int TellOffset(drm_i915_gem_mmap_offset& request) const;

 private:
  const int file_;
  uint64_t file_bytes_ = 0;
  uint32_t last_handle_ = 0;
  absl::flat_hash_map<uint32_t, Object> objects_;
};

}  // namespace heddle::gen::sim
