#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "ocl_api/devices/cpu/loaded_object.h"
#include "ocl_api/hal/device.h"
#include "platform/task/pool.h"

namespace heddle::cpu {

// Runs loaded code over a grid, and learns how long it takes.
class CpuKernel final : public hal::Kernel {
 public:
  CpuKernel(const KernelAbi& abi, const KernelCode& code, LoadedObject object);

  // On one core, judging by the last launch. Empty before the first.
  std::optional<uint64_t> EstimateNanoseconds(const hal::Launch& launch) const;

  absl::Status Run(const hal::Launch& launch, task::Pool& pool);

 private:
  struct IntegerField {
    uint32_t offset;
    uint32_t size;
  };

  uint32_t IntegerBits(const hal::Launch& launch) const;

  const LoadedObject object_;
  const std::optional<Extent> tile_;
  const uint32_t simd_width_;
  const uint64_t private_bytes_;
  const uint64_t private_bytes_per_item_;
  std::vector<IntegerField> integer_arguments_;

  // From the last launch. Racing launches may mix theirs, which can only misplace one launch.
  std::atomic<uint64_t> picoseconds_per_item_ = 0;
  std::atomic<uint32_t> integer_bits_ = 0;
};

}  // namespace heddle::cpu
