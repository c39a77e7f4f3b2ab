#pragma once

#include <memory>
#include <utility>

#include "ocl_api/devices/cuda/device_transfers.h"
#include "ocl_api/devices/cuda/gpu.h"
#include "ocl_api/devices/cuda/staging.h"

namespace heddle::cuda {

// All that the streams and buffers of one open GPU share.
struct Engines {
  Engines(std::unique_ptr<Gpu> opened, transfer::Planner& planner, const cpu::Transfers& on_host)
      : gpu(std::move(opened)),
        on_device(*gpu, planner),
        uploads(*gpu, on_device, on_host),
        downloads(*gpu, on_device, on_host) {}

  absl::Status CopyThroughStaging(const hal::Copy& copy) {
    return (copy.source.is_host ? uploads : downloads).Copy(copy);
  }

  const std::unique_ptr<Gpu> gpu;
  DeviceTransfers on_device;
  // The bus carries both directions at once.
  Staging uploads;
  Staging downloads;
};

}  // namespace heddle::cuda
