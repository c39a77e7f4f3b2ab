#include "ocl_api/core/allocations.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "platform/base/status_macros.h"

namespace heddle::ocl {

absl::StatusOr<std::shared_ptr<const Allocation>> Allocation::Create(Storage::Devices devices, const Request& request) {
  const bool is_private = request.kind == Kind::kDevice;
  const Device& home = is_private ? *request.device : **std::ranges::find_if(devices, &Device::HasSvm);
  ASSIGN_OR_RETURN(std::shared_ptr<Storage> storage, is_private ? Storage::CreateOn(devices, home, request.bytes)
                                                                : Storage::CreateShared(devices, request.bytes));
  ASSIGN_OR_RETURN(hal::Memory * memory, storage->On(home));
  return std::make_shared<Allocation>(request, std::move(storage), *memory);
}

void AllocationSet::Add(std::shared_ptr<const Allocation> allocation) {
  addresses.push_back(allocation->range().offset);
  members.push_back(std::move(allocation));
}

void* AllocationTable::Add(std::shared_ptr<const Allocation> allocation) {
  const uint64_t address = allocation->range().offset;
  const std::lock_guard lock(mutex_);
  allocations_.emplace(address, std::move(allocation));
  all_.reset();
  return reinterpret_cast<void*>(address);
}

std::shared_ptr<const Allocation> AllocationTable::Remove(const void* pointer) {
  const std::lock_guard lock(mutex_);
  const auto node = allocations_.extract(AddressOf(pointer));
  if (node.empty()) return nullptr;
  all_.reset();
  return node.mapped();
}

std::shared_ptr<const Allocation> AllocationTable::Find(const void* pointer) const {
  const std::lock_guard lock(mutex_);
  const auto next = allocations_.upper_bound(AddressOf(pointer));
  if (next == allocations_.begin()) return nullptr;
  const std::shared_ptr<const Allocation>& allocation = std::prev(next)->second;
  return AddressOf(pointer) < allocation->range().end() ? allocation : nullptr;
}

bool AllocationTable::Admits(const void* pointer, uint64_t bytes) const {
  const std::shared_ptr<const Allocation> allocation = Find(pointer);
  return !allocation || bytes <= allocation->range().end() - AddressOf(pointer);
}

std::shared_ptr<const AllocationSet> AllocationTable::All() {
  const std::lock_guard lock(mutex_);
  if (!all_) {
    auto all = std::make_shared<AllocationSet>();
    for (const auto& [address, allocation] : allocations_) all->Add(allocation);
    all_ = std::move(all);
  }
  return all_;
}

}  // namespace heddle::ocl
