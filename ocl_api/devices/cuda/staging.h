#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <vector>

#include "absl/status/status.h"
#include "ocl_api/devices/cpu/transfers.h"
#include "ocl_api/devices/cuda/device_transfers.h"
#include "ocl_api/devices/cuda/gpu.h"

namespace heddle::cuda {

// Copies between pageable host memory and a GPU through a ring of pinned slots. While the bus moves one slot, several
// cores pack or unpack another; the driver does the same with one core, which is what limits it.
class Staging {
 public:
  Staging(const Gpu& gpu, const DeviceTransfers& on_device, const cpu::Transfers& on_host)
      : gpu_(gpu), on_device_(on_device), on_host_(on_host) {}

  // Returns when the bytes have arrived. It waits for no stream but its own.
  absl::Status Copy(const hal::Copy& copy);

 private:
  static constexpr size_t kSlots = 4;

  absl::Status Prepare();
  absl::Status Upload(const std::vector<hal::Copy>& pieces);
  absl::Status Download(const std::vector<hal::Copy>& pieces);
  hal::Location Slot(size_t piece, const Extent& extent) const;

  const Gpu& gpu_;
  const DeviceTransfers& on_device_;
  const cpu::Transfers& on_host_;

  std::mutex mutex_;
  StreamHandle stream_ = nullptr;
  void* pinned_ = nullptr;
  std::array<EventHandle, kSlots> slot_moved_{};
};

// Cuts a copy into boxes of at most `max_bytes`, in order of address.
std::vector<hal::Copy> SplitCopy(hal::Copy copy, uint64_t max_bytes);

}  // namespace heddle::cuda
