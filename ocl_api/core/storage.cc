#include "ocl_api/core/storage.h"

#include <algorithm>
#include <utility>

#include "ocl_api/core/migration.h"
#include "platform/base/arithmetic.h"
#include "platform/base/status_macros.h"

namespace heddle::ocl {
namespace {

// Host memory is the most plentiful, and a buffer there takes nothing from a GPU that never uses it.
size_t HomeOf(Storage::Devices devices) {
  const auto found = std::ranges::find_if(devices, [](const Device* d) { return d->info().shares_host_memory; });
  return found == devices.end() ? 0 : found - devices.begin();
}

}  // namespace

Storage::Storage(Devices devices, uint64_t size, std::byte* application_memory)
    : devices_(devices), size_(size), application_memory_(application_memory), replicas_(devices.size()) {}

absl::StatusOr<std::shared_ptr<Storage>> Storage::Create(Devices devices, uint64_t size, std::byte* application_memory,
                                                         const std::byte* contents) {
  auto storage = std::make_shared<Storage>(devices, size, application_memory);
  if (storage->HasSeveralDevices() && contents == nullptr) return storage;

  const size_t home = HomeOf(devices);
  ASSIGN_OR_RETURN(hal::Memory * replica, storage->Replica(home));
  if (contents == nullptr) return storage;
  if (contents != replica->host_view()) RETURN_IF_ERROR(replica->Write(0, {contents, size}));
  storage->residency_.MarkWritten(home, {0, size});
  return storage;
}

absl::StatusOr<std::shared_ptr<Storage>> Storage::CreateShared(Devices devices, uint64_t size) {
  const bool needs_pages = !std::ranges::all_of(devices, &Device::HasSystemSvm);
  const uint64_t granule = needs_pages ? os::kPageBytes : os::HostBlock::kAlignment;
  const uint64_t bytes = RoundUp(size, granule);
  ASSIGN_OR_RETURN(os::HostBlock block, os::HostBlock::Allocate(bytes + granule - os::HostBlock::kAlignment));
  const std::span shared(block.data() + -reinterpret_cast<uintptr_t>(block.data()) % granule, bytes);

  auto storage = std::make_shared<Storage>(devices, size, shared.data());
  storage->host_block_ = std::move(block);
  for (size_t index = 0; index < devices.size(); ++index) {
    if (!devices[index]->HasSvm()) continue;
    ASSIGN_OR_RETURN(storage->replicas_[index], devices[index]->hal().Share(shared));
    storage->residency_.MarkCopied(index, {0, size});
  }
  return storage;
}

absl::StatusOr<std::shared_ptr<Storage>> Storage::CreateOn(Devices devices, const Device& home, uint64_t size) {
  auto storage = std::make_shared<Storage>(devices, size, nullptr);
  const size_t index = storage->IndexOf(home);
  RETURN_IF_ERROR(storage->Replica(index).status());
  storage->residency_.MarkWritten(index, {0, size});
  return storage;
}

size_t Storage::IndexOf(const Device& device) const { return std::ranges::find(devices_, &device) - devices_.begin(); }

absl::StatusOr<hal::Memory*> Storage::Replica(size_t index) {
  std::unique_ptr<hal::Memory>& replica = replicas_[index];
  hal::Device& device = devices_[index]->hal();
  if (!replica && application_memory_ != nullptr) replica = device.Import({application_memory_, size_});
  if (!replica) {
    ASSIGN_OR_RETURN(replica, device.Allocate(size_));
  }
  return replica.get();
}

absl::StatusOr<hal::Memory*> Storage::On(const Device& device) {
  if (!HasSeveralDevices()) return replicas_.front().get();
  const std::lock_guard lock(mutex_);
  return Replica(IndexOf(device));
}

absl::StatusOr<std::byte*> Storage::MapBase(const hal::Memory& replica) {
  if (application_memory_ != nullptr) return application_memory_;
  if (replica.host_view() != nullptr) return replica.host_view();
  const std::lock_guard lock(mutex_);
  if (!host_block_) {
    ASSIGN_OR_RETURN(host_block_, os::HostBlock::Allocate(size_));
  }
  return host_block_->data();
}

absl::Status Storage::Acquire(const Device& device, ByteRange range, Access access) {
  if (!HasSeveralDevices() || range.size == 0) return absl::OkStatus();
  const size_t index = IndexOf(device);
  const std::lock_guard lock(mutex_);
  if (access != Access::kOverwrite) {
    for (const Residency::Gap& gap : residency_.Gaps(index, range)) {
      RETURN_IF_ERROR(Migrate(Place::In(*replicas_[gap.source], gap.range.offset),
                              Place::In(*replicas_[index], gap.range.offset), gap.range.size));
      residency_.MarkCopied(index, gap.range);
    }
  }
  if (access != Access::kRead) residency_.MarkWritten(index, range);
  return absl::OkStatus();
}

}  // namespace heddle::ocl
