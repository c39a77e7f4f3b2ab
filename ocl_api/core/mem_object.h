#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "ocl_api/core/box.h"
#include "ocl_api/core/context.h"
#include "ocl_api/core/image_layout.h"
#include "ocl_api/core/object.h"
#include "ocl_api/core/storage.h"

namespace heddle::ocl {

// A range of bytes that is its own, or part of a parent's or of an Allocation.
class MemObject : public Object<MemObject, _cl_mem, CL_INVALID_MEM_OBJECT> {
 public:
  struct Backing {
    std::shared_ptr<Context> context;
    std::shared_ptr<MemObject> parent;
    std::shared_ptr<Storage> storage;
    ByteRange range;                          // Within the storage.
    std::byte* application_memory = nullptr;  // Of this range, under CL_MEM_USE_HOST_PTR.
  };

  struct Mapping {
    std::byte* pointer = nullptr;
    Box box;  // Within this object. The mapped bytes have the same pitches.
    bool is_writable = false;
  };

  // `host_ptr` is as clCreateBuffer takes it, and the context's allocations admit it.
  static absl::StatusOr<Backing> NewBacking(Context& context, cl_mem_flags flags, uint64_t size, void* host_ptr);
  Backing PartOfBacking(ByteRange range);

  Context& context() const { return *context_; }
  MemObject* parent() const { return parent_.get(); }
  Storage& storage() const { return *storage_; }
  std::byte* application_memory() const { return application_memory_; }
  cl_mem_object_type type() const { return type_; }
  cl_mem_flags flags() const { return flags_; }
  const std::vector<cl_mem_properties>& properties() const { return properties_; }
  uint64_t offset() const { return range_.offset; }
  uint64_t size() const { return range_.size; }
  bool Contains(ByteRange range) const { return range.offset <= size() && range.size <= size() - range.offset; }
  DestructorCallbacks& destructor_callbacks() { return destructor_callbacks_; }

  void AddMapping(const Mapping& mapping);
  // Removes the latest mapping at `pointer`.
  std::optional<Mapping> TakeMapping(const void* pointer);
  cl_uint map_count() const;

 protected:
  MemObject(Backing backing, cl_mem_object_type type, cl_mem_flags flags, std::vector<cl_mem_properties> properties);
  ~MemObject() = default;

 private:
  const std::shared_ptr<Context> context_;
  const std::shared_ptr<MemObject> parent_;
  // Runs after the storage is gone, since a callback may free the memory that it used, and before the parent's.
  DestructorCallbacks destructor_callbacks_;
  const std::shared_ptr<Storage> storage_;
  const ByteRange range_;
  std::byte* const application_memory_;
  const cl_mem_object_type type_;
  const cl_mem_flags flags_;
  const std::vector<cl_mem_properties> properties_;

  mutable std::mutex mutex_;
  std::vector<Mapping> mappings_;
};

class Buffer final : public MemObject {
 public:
  static Buffer* From(cl_mem handle) {
    MemObject* object = MemObject::From(handle);
    return object != nullptr && object->type() == CL_MEM_OBJECT_BUFFER ? static_cast<Buffer*>(object) : nullptr;
  }

  Buffer(Backing backing, cl_mem_flags flags, std::vector<cl_mem_properties> properties = {})
      : MemObject(std::move(backing), CL_MEM_OBJECT_BUFFER, flags, std::move(properties)) {}
};

class Image final : public MemObject {
 public:
  static Image* From(cl_mem handle) {
    MemObject* object = MemObject::From(handle);
    return object != nullptr && object->type() != CL_MEM_OBJECT_BUFFER ? static_cast<Image*>(object) : nullptr;
  }

  Image(Backing backing, cl_mem_flags flags, std::vector<cl_mem_properties> properties, const ImageLayout& layout)
      : MemObject(std::move(backing), layout.type, flags, std::move(properties)), layout_(layout) {}

  const ImageLayout& layout() const { return layout_; }

 private:
  const ImageLayout layout_;
};

}  // namespace heddle::ocl
