#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "ocl_api/devices/transfer/registry.h"
#include "ocl_api/hal/device.h"

namespace heddle::transfer {

// A launch that owns its arguments.
class Plan {
 public:
  Plan(hal::Kernel* code, const LaunchHeader& header, std::vector<std::byte> argument_block)
      : code_(code), header_(header), argument_block_(std::move(argument_block)) {}

  hal::Launch launch() const { return {code_, header_, argument_block_}; }

 private:
  hal::Kernel* code_;
  LaunchHeader header_;
  std::vector<std::byte> argument_block_;
};

// Turns transfers within a device into launches of built-in kernels. A buffer gets the stateless form if the bytes
// span more than a surface can, or if the debug switch `stateless-transfers` is set.
class Planner {
 public:
  Planner(hal::Device& device, Compiler compile) : device_(device), registry_(device, std::move(compile)) {}

  absl::StatusOr<Plan> Copy(hal::Copy copy);
  absl::StatusOr<Plan> Fill(hal::Fill fill);
  // For an Intel GPU. The buffer is whole pages, and smaller than kSmallBufferBytes.
  absl::StatusOr<Plan> AuxiliaryTranslation(uint64_t address, uint64_t bytes);

 private:
  const hal::Device& device_;
  Registry registry_;
};

}  // namespace heddle::transfer
