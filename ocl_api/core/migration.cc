#include "ocl_api/core/migration.h"

#include <algorithm>
#include <cstring>
#include <span>

#include "platform/base/status_macros.h"
#include "platform/os/host_block.h"

namespace heddle::ocl {
namespace {

// Large enough for a bus to reach full speed.
constexpr uint64_t kStagingBytes = uint64_t{16} << 20;

absl::Status MigrateThroughHost(const Place& from, const Place& to, uint64_t bytes) {
  ASSIGN_OR_RETURN(const os::HostBlock staging, os::HostBlock::Allocate(std::min(bytes, kStagingBytes)));
  for (uint64_t done = 0; done < bytes; done += kStagingBytes) {
    const std::span<std::byte> piece(staging.data(), std::min(bytes - done, kStagingBytes));
    RETURN_IF_ERROR(from.memory->Read(from.offset + done, piece));
    RETURN_IF_ERROR(to.memory->Write(to.offset + done, piece));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Migrate(const Place& from, const Place& to, uint64_t bytes) {
  if (from.host == nullptr && to.host == nullptr) return MigrateThroughHost(from, to, bytes);
  if (from.host == to.host) return absl::OkStatus();
  if (from.host != nullptr && to.memory != nullptr) return to.memory->Write(to.offset, {from.host, bytes});
  if (from.memory != nullptr) return from.memory->Read(from.offset, {to.host, bytes});
  std::memcpy(to.host, from.host, bytes);
  return absl::OkStatus();
}

}  // namespace heddle::ocl
