#include "ocl_api/core/storage.h"

#include <algorithm>
#include <span>

#include "platform/base/status_macros.h"

namespace heddle::ocl {
namespace {

// Large enough for a bus to reach full speed.
constexpr uint64_t kStagingBytes = uint64_t{16} << 20;

absl::Status Migrate(hal::Memory& from, hal::Memory& to, ByteRange range) {
  if (from.host_view() != nullptr) {
    if (from.host_view() == to.host_view()) return absl::OkStatus();
    return to.Write(range.offset, {from.host_view() + range.offset, range.size});
  }
  if (to.host_view() != nullptr) return from.Read(range.offset, {to.host_view() + range.offset, range.size});

  ASSIGN_OR_RETURN(const os::HostBlock staging, os::HostBlock::Allocate(std::min(range.size, kStagingBytes)));
  for (uint64_t offset = range.offset; offset < range.end(); offset += kStagingBytes) {
    const std::span<std::byte> piece(staging.data(), std::min(range.end() - offset, kStagingBytes));
    RETURN_IF_ERROR(from.Read(offset, piece));
    RETURN_IF_ERROR(to.Write(offset, piece));
  }
  return absl::OkStatus();
}

// Host memory is the most plentiful, and a buffer there takes nothing from a GPU that never uses it.
size_t HomeOf(const Context& context) {
  const std::span<Device* const> devices = context.devices();
  const auto found = std::ranges::find_if(devices, [](const Device* d) { return d->info().shares_host_memory; });
  return found == devices.end() ? 0 : found - devices.begin();
}

}  // namespace

Storage::Storage(const Context& context, uint64_t size, std::byte* application_memory)
    : context_(context), size_(size), application_memory_(application_memory), replicas_(context.devices().size()) {}

absl::StatusOr<std::shared_ptr<Storage>> Storage::Create(const Context& context, uint64_t size,
                                                         std::byte* application_memory, const std::byte* contents) {
  auto storage = std::make_shared<Storage>(context, size, application_memory);
  if (storage->IsShared() && contents == nullptr) return storage;

  const size_t home = HomeOf(context);
  ASSIGN_OR_RETURN(hal::Memory * replica, storage->Replica(home));
  if (contents == nullptr) return storage;
  if (contents != replica->host_view()) RETURN_IF_ERROR(replica->Write(0, {contents, size}));
  storage->residency_.MarkWritten(home, {0, size});
  return storage;
}

absl::StatusOr<hal::Memory*> Storage::Replica(size_t index) {
  std::unique_ptr<hal::Memory>& replica = replicas_[index];
  hal::Device& device = context_.devices()[index]->hal();
  if (!replica && application_memory_ != nullptr) replica = device.Import({application_memory_, size_});
  if (!replica) {
    ASSIGN_OR_RETURN(replica, device.Allocate(size_));
  }
  return replica.get();
}

absl::StatusOr<hal::Memory*> Storage::On(const Device& device) {
  if (!IsShared()) return replicas_.front().get();
  const std::lock_guard lock(mutex_);
  return Replica(context_.IndexOf(device));
}

absl::StatusOr<std::byte*> Storage::MapBase(const hal::Memory& replica) {
  if (application_memory_ != nullptr) return application_memory_;
  if (replica.host_view() != nullptr) return replica.host_view();
  const std::lock_guard lock(mutex_);
  if (!map_mirror_) {
    ASSIGN_OR_RETURN(map_mirror_, os::HostBlock::Allocate(size_));
  }
  return map_mirror_->data();
}

absl::Status Storage::Acquire(const Device& device, ByteRange range, Access access) {
  if (!IsShared() || range.size == 0) return absl::OkStatus();
  const size_t index = context_.IndexOf(device);
  const std::lock_guard lock(mutex_);
  if (access != Access::kOverwrite) {
    for (const Residency::Gap& gap : residency_.Gaps(index, range)) {
      RETURN_IF_ERROR(Migrate(*replicas_[gap.source], *replicas_[index], gap.range));
      residency_.MarkCopied(index, gap.range);
    }
  }
  if (access != Access::kRead) residency_.MarkWritten(index, range);
  return absl::OkStatus();
}

}  // namespace heddle::ocl
