#include "ocl_api/core/mem_object.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "platform/base/status_macros.h"

namespace heddle::ocl {

MemObject::MemObject(Backing backing, cl_mem_object_type type, cl_mem_flags flags,
                     std::vector<cl_mem_properties> properties)
    : context_(std::move(backing.context)),
      parent_(std::move(backing.parent)),
      storage_(std::move(backing.storage)),
      range_(backing.range),
      application_memory_(backing.application_memory),
      type_(type),
      flags_(flags == 0 ? CL_MEM_READ_WRITE : flags),
      properties_(std::move(properties)) {}

absl::StatusOr<MemObject::Backing> MemObject::NewBacking(Context& context, cl_mem_flags flags, uint64_t size,
                                                         void* host_ptr) {
  auto* const contents = static_cast<std::byte*>(host_ptr);
  std::byte* const application_memory = (flags & CL_MEM_USE_HOST_PTR) != 0 ? contents : nullptr;
  if (const std::shared_ptr<const Allocation> allocation = context.allocations().Find(application_memory)) {
    const ByteRange range = {allocation->PlaceOf(host_ptr).offset, size};
    return Backing{context.shared_from_this(), nullptr, allocation->storage(), range, application_memory};
  }
  ASSIGN_OR_RETURN(std::shared_ptr<Storage> storage,
                   Storage::Create(context.devices(), size, application_memory, contents));
  return Backing{context.shared_from_this(), nullptr, std::move(storage), {0, size}, application_memory};
}

MemObject::Backing MemObject::PartOfBacking(ByteRange range) {
  return {context_,
          shared_from_this(),
          storage_,
          {offset() + range.offset, range.size},
          application_memory_ != nullptr ? application_memory_ + range.offset : nullptr};
}

void MemObject::AddMapping(const Mapping& mapping) {
  const std::lock_guard lock(mutex_);
  mappings_.push_back(mapping);
}

std::optional<MemObject::Mapping> MemObject::TakeMapping(const void* pointer) {
  const std::lock_guard lock(mutex_);
  const auto found = std::find_if(mappings_.rbegin(), mappings_.rend(), [&](auto& m) { return m.pointer == pointer; });
  if (found == mappings_.rend()) return std::nullopt;
  const Mapping mapping = *found;
  mappings_.erase(std::next(found).base());
  return mapping;
}

cl_uint MemObject::map_count() const {
  const std::lock_guard lock(mutex_);
  return mappings_.size();
}

}  // namespace heddle::ocl
