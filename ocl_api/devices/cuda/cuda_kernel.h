#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "ocl_api/devices/cuda/gpu.h"
#include "ocl_api/hal/device.h"

namespace heddle::cuda {

// One entry of a PTX module, compiled for the GPU. Launches need its context to be current.
class CudaKernel final : public hal::Kernel {
 public:
  static absl::StatusOr<std::unique_ptr<CudaKernel>> Load(const Gpu& gpu, const std::string& name,
                                                          const KernelCode& code, uint32_t max_shared_bytes);

  CudaKernel(const Gpu& gpu, ModuleHandle module, const std::optional<Extent>& tile)
      : gpu_(gpu), module_(module), tile_(tile) {}
  ~CudaKernel() override;

  // For code that follows cuda_entry.h.
  absl::Status Launch(const hal::Launch& launch, StreamHandle stream) const;

  absl::Status LaunchGrid(const Extent& grid, const Extent& block, uint32_t shared_bytes,
                          std::initializer_list<const void*> parameters, StreamHandle stream) const;

 private:
  const Gpu& gpu_;
  const ModuleHandle module_;
  const std::optional<Extent> tile_;
  FunctionHandle function_ = nullptr;
};

}  // namespace heddle::cuda
