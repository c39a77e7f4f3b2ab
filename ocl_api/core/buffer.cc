#include "ocl_api/core/buffer.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "platform/base/status_macros.h"

namespace heddle::ocl {

Buffer::Buffer(Context& context, std::shared_ptr<Buffer> parent, std::shared_ptr<Storage> storage,
               Description description)
    : context_(context.shared_from_this()),
      parent_(std::move(parent)),
      storage_(std::move(storage)),
      description_(std::move(description)) {}

absl::StatusOr<std::shared_ptr<Buffer>> Buffer::Create(Context& context, Description description,
                                                       const std::byte* contents) {
  ASSIGN_OR_RETURN(std::shared_ptr<Storage> storage,
                   Storage::Create(context, description.range.size, description.application_memory, contents));
  return std::make_shared<Buffer>(context, nullptr, std::move(storage), std::move(description));
}

std::shared_ptr<Buffer> Buffer::CreateSubBuffer(cl_mem_flags flags, ByteRange range) {
  std::byte* const memory = description_.application_memory;
  return std::make_shared<Buffer>(*context_, shared_from_this(), storage_,
                                  Description{flags, range, memory != nullptr ? memory + range.offset : nullptr});
}

void Buffer::AddMapping(const Mapping& mapping) {
  const std::lock_guard lock(mutex_);
  mappings_.push_back(mapping);
}

std::optional<Buffer::Mapping> Buffer::TakeMapping(const void* pointer) {
  const std::lock_guard lock(mutex_);
  const auto found = std::find_if(mappings_.rbegin(), mappings_.rend(), [&](auto& m) { return m.pointer == pointer; });
  if (found == mappings_.rend()) return std::nullopt;
  const Mapping mapping = *found;
  mappings_.erase(std::next(found).base());
  return mapping;
}

cl_uint Buffer::map_count() const {
  const std::lock_guard lock(mutex_);
  return mappings_.size();
}

}  // namespace heddle::ocl
