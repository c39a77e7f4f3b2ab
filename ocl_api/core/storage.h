#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "ocl_api/core/platform.h"
#include "ocl_api/core/residency.h"
#include "ocl_api/hal/device.h"
#include "platform/os/host_block.h"

namespace heddle::ocl {

enum class Access : uint8_t {
  kRead,
  kUpdate,     // May read and write any of the bytes.
  kOverwrite,  // Has no use for what was there.
};

// The bytes of a buffer and its sub-buffers: a replica on each device that has used them, brought up to date on demand.
class Storage {
 public:
  using Devices = std::span<Device* const>;  // A context's, which outlives the storage.

  // `application_memory` (CL_MEM_USE_HOST_PTR) and `contents` may be null.
  static absl::StatusOr<std::shared_ptr<Storage>> Create(Devices devices, uint64_t size, std::byte* application_memory,
                                                         const std::byte* contents);
  // Host memory that is the replica of every device with shared virtual memory, at the host's address.
  static absl::StatusOr<std::shared_ptr<Storage>> CreateShared(Devices devices, uint64_t size);
  // With a replica on `home`, which counts as written.
  static absl::StatusOr<std::shared_ptr<Storage>> CreateOn(Devices devices, const Device& home, uint64_t size);

  Storage(Devices devices, uint64_t size, std::byte* application_memory);

  // Allocates the device's replica at first use.
  absl::StatusOr<hal::Memory*> On(const Device& device);

  // Where a map through `replica` shows the bytes.
  absl::StatusOr<std::byte*> MapBase(const hal::Memory& replica);

  // Readies the device's replica, which exists, for a command whose dependencies are met.
  absl::Status Acquire(const Device& device, ByteRange range, Access access);

 private:
  absl::StatusOr<hal::Memory*> Replica(size_t index);
  size_t IndexOf(const Device& device) const;
  bool HasSeveralDevices() const { return devices_.size() > 1; }

  const Devices devices_;
  const uint64_t size_;
  std::byte* const application_memory_;

  std::mutex mutex_;
  // What CreateShared shares, or else where maps show replicas that the host cannot see.
  std::optional<os::HostBlock> host_block_;
  std::vector<std::unique_ptr<hal::Memory>> replicas_;  // In the order of the context's devices.
  Residency residency_;
};

}  // namespace heddle::ocl
