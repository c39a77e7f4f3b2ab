#pragma once

#include <memory>
#include <mutex>

#include "absl/status/statusor.h"
#include "ocl_api/devices/cuda/cuda_kernel.h"
#include "ocl_api/devices/cuda/gpu.h"
#include "ocl_api/hal/work.h"

namespace heddle::cuda {

// Queues copies and fills that the GPU does by itself. The context has to be current.
class DeviceTransfers {
 public:
  explicit DeviceTransfers(const Gpu& gpu) : gpu_(gpu) {}

  absl::Status Copy(const hal::Copy& copy, StreamHandle stream) const;
  absl::Status Fill(const hal::Fill& fill, StreamHandle stream);

 private:
  absl::Status FillWide(const hal::Fill& fill, StreamHandle stream);

  const Gpu& gpu_;
  std::once_flag once_;
  absl::StatusOr<std::unique_ptr<CudaKernel>> fill_kernel_;
};

}  // namespace heddle::cuda
