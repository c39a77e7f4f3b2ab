#include "isa_backend/gen/sim/gem_objects.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>

#include "platform/base/arithmetic.h"
#include "platform/os/mapping.h"

namespace heddle::gen::sim {
namespace {

// i915 counts an object's pages in an int.
constexpr uint64_t kMaxObjectBytes = uint64_t{INT32_MAX} * os::kPageBytes;

void* MapFile(int file, uint64_t offset, uint64_t bytes) {
  return mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, offset);
}

}  // namespace

GemObjects::~GemObjects() {
  for (const auto& [handle, object] : objects_) {
    if (object.file_offset) munmap(object.data, object.bytes);
  }
  close(file_);
}

const GemObjects::Object* GemObjects::Find(uint32_t handle) const {
  const auto found = objects_.find(handle);
  return found == objects_.end() ? nullptr : &found->second;
}

int GemObjects::Create(drm_i915_gem_create& request) {
  if (request.size == 0) return EINVAL;
  if (request.size > kMaxObjectBytes) return E2BIG;
  const uint64_t bytes = RoundUp<uint64_t>(request.size, os::kPageBytes);
  if (ftruncate(file_, file_bytes_ + bytes) != 0) return ENOMEM;
  void* data = MapFile(file_, file_bytes_, bytes);
  if (data == MAP_FAILED) return ENOMEM;
  request.size = bytes;
  objects_[request.handle = ++last_handle_] = {static_cast<std::byte*>(data), bytes, file_bytes_};
  file_bytes_ += bytes;
  return 0;
}

int GemObjects::Wrap(drm_i915_gem_userptr& request) {
  if (request.flags & I915_USERPTR_READ_ONLY) return ENODEV;
  if (request.flags != 0 || request.user_size == 0 || (request.user_ptr | request.user_size) % os::kPageBytes != 0) {
    return EINVAL;
  }
  // This fails if a page is not mapped, and does nothing else.
  auto* data = reinterpret_cast<std::byte*>(request.user_ptr);
  if (msync(data, request.user_size, MS_ASYNC) != 0) return EFAULT;
  objects_[request.handle = ++last_handle_] = {data, request.user_size};
  return 0;
}

int GemObjects::Close(const drm_gem_close& request) {
  const Object* object = Find(request.handle);
  if (object == nullptr) return EINVAL;
  if (object->file_offset) {
    munmap(object->data, object->bytes);
    fallocate(file_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, *object->file_offset, object->bytes);
  }
  objects_.erase(request.handle);
  return 0;
}

int GemObjects::Map(drm_i915_gem_mmap& request) const {
  const Object* object = Find(request.handle);
  if (object == nullptr) return ENOENT;
  if (!object->file_offset) return ENXIO;
  if (request.offset > object->bytes || request.size > object->bytes - request.offset) return EINVAL;
  void* data = MapFile(file_, *object->file_offset + request.offset, request.size);
  if (data == MAP_FAILED) return errno;
  request.addr_ptr = reinterpret_cast<uintptr_t>(data);
  return 0;
}

int GemObjects::TellOffset(drm_i915_gem_mmap_offset& request) const {
  const Object* object = Find(request.handle);
  if (object == nullptr) return ENOENT;
  // A mapping through the aperture would undo the tiling, and there is no aperture.
  if (!object->file_offset || request.flags == I915_MMAP_OFFSET_GTT) return ENODEV;
  request.offset = *object->file_offset;
  return 0;
}

}  // namespace heddle::gen::sim
