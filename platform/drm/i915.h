#pragma once

#include <libdrm/i915_drm.h>

#include <cstdint>

namespace heddle::drm {

// One open i915 render node, at the level of ioctls. Behind it is the kernel or the simulator, so the command buffers
// that are tested are the ones that hardware would get. Safe to call from any thread.
class I915 {
 public:
  virtual ~I915() = default;

  // Returns 0 or an errno value, never EINTR or EAGAIN.
  virtual int Ioctl(uint32_t request, void* argument) = 0;

  // The file in which mmap finds the offsets that DRM_IOCTL_I915_GEM_MMAP_OFFSET hands out.
  virtual int Descriptor() const = 0;
};

// The GPU uses 48 bits of an address. The kernel takes them sign-extended.
constexpr uint64_t CanonicalAddress(uint64_t address) { return static_cast<int64_t>(address << 16) >> 16; }
constexpr uint64_t PlainAddress(uint64_t address) { return address << 16 >> 16; }

}  // namespace heddle::drm
