#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "ocl_api/devices/cuda/gpu.h"
#include "ocl_api/hal/device.h"

namespace heddle::cuda {

// One entry of a PTX module that follows cuda_entry.h, compiled for the GPU. Launches need its context to be current.
class CudaKernel final : public hal::Kernel {
 public:
  static absl::StatusOr<std::unique_ptr<CudaKernel>> Load(const Gpu& gpu, const std::string& name,
                                                          const KernelCode& code, uint32_t max_shared_bytes);

  CudaKernel(const Gpu& gpu, const KernelCode& code)
      : gpu_(gpu),
        tile_(code.tile),
        threads_per_unit_(code.threads_per_unit),
        max_units_per_block_(code.max_units_per_block) {}
  ~CudaKernel() override;

  absl::Status Launch(const hal::Launch& launch, StreamHandle stream) const;

 private:
  absl::Status Compile(const std::string& name, const std::string& ptx, uint32_t max_shared_bytes);

  const Gpu& gpu_;
  const std::optional<Extent> tile_;
  const uint32_t threads_per_unit_;
  const uint32_t max_units_per_block_;
  std::array<char, 2048> log_{};  // The library keeps its address.
  LibraryHandle library_ = nullptr;
  FunctionHandle function_ = nullptr;
};

}  // namespace heddle::cuda
