#pragma once

#include "absl/status/status.h"
#include "ocl_api/devices/cuda/gpu.h"
#include "ocl_api/devices/transfer/planner.h"
#include "ocl_api/hal/work.h"

namespace heddle::cuda {

// Queues copies and fills that the GPU does by itself. The context has to be current.
class DeviceTransfers {
 public:
  DeviceTransfers(const Gpu& gpu, transfer::Planner& planner) : gpu_(gpu), planner_(planner) {}

  absl::Status Copy(const hal::Copy& copy, StreamHandle stream) const;
  absl::Status Fill(const hal::Fill& fill, StreamHandle stream) const;

 private:
  absl::Status FillByKernel(hal::Fill fill, StreamHandle stream) const;

  const Gpu& gpu_;
  transfer::Planner& planner_;
};

}  // namespace heddle::cuda
