#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "ocl_api/core/context.h"
#include "ocl_api/core/object.h"
#include "ocl_api/core/storage.h"

namespace heddle::ocl {

// A buffer or a sub-buffer.
class Buffer : public Object<Buffer, _cl_mem, CL_INVALID_MEM_OBJECT> {
 public:
  struct Description {
    cl_mem_flags flags = 0;
    ByteRange range;                            // Within the storage.
    std::byte* application_memory = nullptr;    // Of this range, under CL_MEM_USE_HOST_PTR.
    std::vector<cl_mem_properties> properties;  // As given.
  };

  struct Mapping {
    std::byte* pointer = nullptr;
    ByteRange range;  // Within this buffer.
    bool is_writable = false;
  };

  static absl::StatusOr<std::shared_ptr<Buffer>> Create(Context& context, Description description,
                                                        const std::byte* contents);
  std::shared_ptr<Buffer> CreateSubBuffer(cl_mem_flags flags, ByteRange range);

  Buffer(Context& context, std::shared_ptr<Buffer> parent, std::shared_ptr<Storage> storage, Description description);

  Context& context() const { return *context_; }
  Buffer* parent() const { return parent_.get(); }
  Storage& storage() const { return *storage_; }
  const Description& description() const { return description_; }
  cl_mem_flags flags() const { return description_.flags; }
  uint64_t offset() const { return description_.range.offset; }
  uint64_t size() const { return description_.range.size; }
  bool Contains(ByteRange range) const { return range.offset <= size() && range.size <= size() - range.offset; }
  DestructorCallbacks& destructor_callbacks() { return destructor_callbacks_; }

  void AddMapping(const Mapping& mapping);
  // Removes the latest mapping at `pointer`.
  std::optional<Mapping> TakeMapping(const void* pointer);
  cl_uint map_count() const;

 private:
  const std::shared_ptr<Context> context_;
  const std::shared_ptr<Buffer> parent_;
  // Runs after the storage is gone, since a callback may free the memory that it used, and before the parent's.
  DestructorCallbacks destructor_callbacks_;
  const std::shared_ptr<Storage> storage_;
  const Description description_;

  mutable std::mutex mutex_;
  std::vector<Mapping> mappings_;
};

}  // namespace heddle::ocl
