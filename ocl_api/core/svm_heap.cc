#include "ocl_api/core/svm_heap.h"

#include <utility>

namespace heddle::ocl {

void* SvmHeap::Allocate(uint64_t bytes) {
  absl::StatusOr<os::HostBlock> block = os::HostBlock::Allocate(bytes);
  if (!block.ok()) return nullptr;
  void* const pointer = block->data();
  const std::lock_guard lock(mutex_);
  allocations_.emplace(reinterpret_cast<uintptr_t>(pointer), Allocation{*std::move(block), bytes});
  return pointer;
}

void SvmHeap::Free(const void* pointer) {
  const std::lock_guard lock(mutex_);
  allocations_.erase(reinterpret_cast<uintptr_t>(pointer));
}

std::optional<ByteRange> SvmHeap::Find(const void* pointer) const {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  const std::lock_guard lock(mutex_);
  auto found = allocations_.upper_bound(address);
  if (found == allocations_.begin()) return std::nullopt;
  --found;
  const ByteRange range = {found->first, found->second.bytes};
  return address < range.end() ? std::optional(range) : std::nullopt;
}

bool SvmHeap::Admits(const void* pointer, uint64_t bytes) const {
  const std::optional<ByteRange> allocation = Find(pointer);
  return !allocation || bytes <= allocation->end() - reinterpret_cast<uintptr_t>(pointer);
}

}  // namespace heddle::ocl
