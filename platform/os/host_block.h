#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>

#include "absl/status/statusor.h"
#include "platform/os/mapping.h"

namespace heddle::os {

// Uninitialised host memory for bulk data, laid out for streaming through it.
class HostBlock {
 public:
  static constexpr size_t kAlignment = 128;
  // Accessible bytes past the end, so that a kernel that overruns a buffer slightly, as GPUs forgive, harms nothing.
  static constexpr size_t kPadding = 256;

  static absl::StatusOr<HostBlock> Allocate(size_t bytes);

  HostBlock(HostBlock&&) = default;
  HostBlock& operator=(HostBlock&&) = default;
  ~HostBlock();

  std::byte* data() const { return data_; }

 private:
  struct Free {
    void operator()(void* block) const { std::free(block); }
  };

  HostBlock() = default;

  std::unique_ptr<void, Free> heap_;  // For small blocks.
  Mapping pages_;                     // For the others.
  std::byte* data_ = nullptr;
};

}  // namespace heddle::os
