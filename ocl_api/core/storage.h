#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "ocl_api/core/context.h"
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
  // `application_memory` (CL_MEM_USE_HOST_PTR) and `contents` may be null. The context outlives the storage.
  static absl::StatusOr<std::shared_ptr<Storage>> Create(const Context& context, uint64_t size,
                                                         std::byte* application_memory, const std::byte* contents);

  Storage(const Context& context, uint64_t size, std::byte* application_memory);

  // Allocates the device's replica at first use.
  absl::StatusOr<hal::Memory*> On(const Device& device);

  // Where a map through `replica` shows the bytes.
  absl::StatusOr<std::byte*> MapBase(const hal::Memory& replica);

  // Readies the device's replica, which exists, for a command whose dependencies are met.
  absl::Status Acquire(const Device& device, ByteRange range, Access access);

 private:
  absl::StatusOr<hal::Memory*> Replica(size_t index);
  bool IsShared() const { return replicas_.size() > 1; }

  const Context& context_;
  const uint64_t size_;
  std::byte* const application_memory_;

  std::mutex mutex_;
  std::vector<std::unique_ptr<hal::Memory>> replicas_;  // In the order of the context's devices.
  Residency residency_;
  std::optional<os::HostBlock> map_mirror_;  // For replicas that the host cannot see.
};

}  // namespace heddle::ocl
