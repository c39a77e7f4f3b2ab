#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "absl/status/statusor.h"
#include "gpu_hw/product.h"
#include "platform/drm/i915.h"
#include "platform/os/mapping.h"

namespace heddle::intel {

// A buffer object as a submission names it. Every object is host memory. If the GPU's addresses reach that far, it is
// pinned at its host address, so a pointer means the same to both sides.
struct Pinned {
  uint32_t handle = 0;
  uint64_t address = 0;
  uint64_t bytes = 0;
  bool is_compressed = false;  // Between launches; see compression.h.
  bool moves = false;          // The kernel places it for each submission, and batches have `address` relocated.

  uint64_t End() const { return address + bytes; }

  // Has the kernel write this object's address plus `delta` at `offset` of another. No object is ever at the presumed
  // address, so it always does.
  drm_i915_gem_relocation_entry RelocationAt(uint64_t offset, uint32_t delta) const {
    return {handle, delta, offset, ~uint64_t{0}, I915_GEM_DOMAIN_RENDER};
  }
};

// One open GPU and its buffer objects.
class Gpu {
 public:
  class Object {
   public:
    Object(Gpu& gpu, Pinned pinned, os::Mapping pages) : gpu_(gpu), pinned_(pinned), pages_(std::move(pages)) {}
    Object(const Object&) = delete;
    Object& operator=(const Object&) = delete;
    ~Object();

    const Pinned& pinned() const { return pinned_; }
    std::byte* data() const { return reinterpret_cast<std::byte*>(pinned_.address); }

   private:
    Gpu& gpu_;
    Pinned pinned_;
    os::Mapping pages_;  // Empty if the memory is the application's.
  };

  // NotFound for a chip that is not in the tables.
  static absl::StatusOr<std::unique_ptr<Gpu>> Create(std::unique_ptr<drm::I915> node);

  const hw::Product& product() const { return *product_; }
  uint16_t pci_id() const { return pci_id_; }
  uint16_t revision() const { return Parameter(I915_PARAM_REVISION).value_or(0); }
  // These are the part's own, which may have units fused off.
  uint32_t eus() const { return eus_; }
  uint32_t timestamp_hz() const { return timestamp_hz_; }

  // `what` names the call in the error.
  absl::Status Call(const char* what, uint32_t request, void* argument) const;

  // Returns when the GPU is done with the object, or has hung.
  void Wait(uint32_t handle) const;

  // Zeroed, in whole pages.
  absl::StatusOr<std::unique_ptr<Object>> Allocate(uint64_t bytes, bool is_compressed = false);
  // Likewise, at an address that even a small address space has, so that it never moves.
  absl::StatusOr<std::unique_ptr<Object>> AllocateLow(uint64_t bytes);
  // Fails unless `host` is whole pages that no other object has.
  absl::StatusOr<std::unique_ptr<Object>> Import(std::span<std::byte> host);
  std::optional<Pinned> ObjectAt(uint64_t address) const;

 private:
  explicit Gpu(std::unique_ptr<drm::I915> node) : node_(std::move(node)) {}

  absl::StatusOr<int> Parameter(int number) const;
  absl::StatusOr<std::unique_ptr<Object>> Pin(std::span<std::byte> host, os::Mapping pages, bool is_compressed = false,
                                              bool is_low = false);

  std::unique_ptr<drm::I915> node_;
  const hw::Product* product_ = nullptr;
  uint16_t pci_id_ = 0;
  uint32_t eus_ = 0;
  uint32_t timestamp_hz_ = 0;

  mutable std::mutex mutex_;
  std::map<uint64_t, Pinned> objects_;  // By end address.
};

}  // namespace heddle::intel
