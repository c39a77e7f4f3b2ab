#include "ocl_api/devices/gen/gpu.h"

#include <cerrno>
#include <cstring>

#include "absl/strings/str_format.h"
#include "platform/base/status_macros.h"

namespace heddle::intel {

absl::StatusOr<std::unique_ptr<Gpu>> Gpu::Create(std::unique_ptr<drm::I915> node) {
  std::unique_ptr<Gpu> gpu(new Gpu(std::move(node)));
  ASSIGN_OR_RETURN(const int pci_id, gpu->Parameter(I915_PARAM_CHIPSET_ID));
  gpu->pci_id_ = pci_id;
  gpu->product_ = hw::FindProductByPciId(pci_id);
  if (gpu->product_ == nullptr) return absl::NotFoundError(absl::StrFormat("Intel GPU %#06x is not supported", pci_id));
  if (gpu->Parameter(I915_PARAM_HAS_EXEC_SOFTPIN).value_or(0) == 0) {
    return absl::FailedPreconditionError("this kernel's i915 cannot soft-pin");
  }
  gpu->eus_ = gpu->Parameter(I915_PARAM_EU_TOTAL).value_or(gpu->product_->Eus());  // i915 does not count Gen7's.
  ASSIGN_OR_RETURN(gpu->timestamp_hz_, gpu->Parameter(I915_PARAM_CS_TIMESTAMP_FREQUENCY));
  return gpu;
}

absl::Status Gpu::Call(const char* what, uint32_t request, void* argument) const {
  const int error = node_->Ioctl(request, argument);
  if (error == 0) return absl::OkStatus();
  const absl::StatusCode code = error == EIO ? absl::StatusCode::kAborted
                                : error == ENOMEM || error == ENOSPC || error == E2BIG
                                    ? absl::StatusCode::kResourceExhausted
                                    : absl::StatusCode::kInternal;
  return {code, absl::StrFormat("i915 failed %s: %s", what, error == EIO ? "the GPU hung" : std::strerror(error))};
}

void Gpu::Wait(uint32_t handle) const {
  drm_i915_gem_wait wait = {.bo_handle = handle, .timeout_ns = -1};
  // However the wait ends, the batch's own report tells whether it ran.
  Call("to wait", DRM_IOCTL_I915_GEM_WAIT, &wait).IgnoreError();
}

absl::StatusOr<int> Gpu::Parameter(int number) const {
  int value = 0;
  drm_i915_getparam request = {.param = number, .value = &value};
  RETURN_IF_ERROR(Call("to describe the GPU", DRM_IOCTL_I915_GETPARAM, &request));
  return value;
}

absl::StatusOr<std::unique_ptr<Gpu::Object>> Gpu::Pin(std::span<std::byte> host, os::Mapping pages, bool is_compressed,
                                                      bool is_low) {
  drm_i915_gem_userptr request = {.user_ptr = reinterpret_cast<uintptr_t>(host.data()), .user_size = host.size()};
  const std::lock_guard lock(mutex_);
  const auto next = objects_.upper_bound(request.user_ptr);
  if (next != objects_.end() && next->second.address < request.user_ptr + request.user_size) {
    return absl::AlreadyExistsError("the pages belong to another buffer");
  }
  RETURN_IF_ERROR(Call("to take host memory", DRM_IOCTL_I915_GEM_USERPTR, &request));
  const Pinned pinned = {request.handle, request.user_ptr, request.user_size, is_compressed,
                         product_->generation->needs_relocations && !is_low};
  objects_[pinned.End()] = pinned;
  return std::make_unique<Object>(*this, pinned, std::move(pages));
}

absl::StatusOr<std::unique_ptr<Gpu::Object>> Gpu::Allocate(uint64_t bytes, bool is_compressed) {
  ASSIGN_OR_RETURN(os::Mapping pages,
                   bytes < os::kHugePageBytes ? os::Mapping::Create(bytes) : os::Mapping::CreateHuge(bytes));
  const std::span<std::byte> host(pages.data(), pages.size());
  return Pin(host, std::move(pages), is_compressed);
}

absl::StatusOr<std::unique_ptr<Gpu::Object>> Gpu::AllocateLow(uint64_t bytes) {
  ASSIGN_OR_RETURN(os::Mapping pages, os::Mapping::CreateLow(bytes));
  const std::span<std::byte> host(pages.data(), pages.size());
  return Pin(host, std::move(pages), /*is_compressed=*/false, /*is_low=*/true);
}

absl::StatusOr<std::unique_ptr<Gpu::Object>> Gpu::Import(std::span<std::byte> host) {
  ASSIGN_OR_RETURN(std::unique_ptr<Object> object, Pin(host, {}));
  // The kernel takes hold of the pages only at their first use, and then refuses read-only and device memory.
  drm_i915_gem_set_domain use = {.handle = object->pinned().handle, .read_domains = I915_GEM_DOMAIN_CPU};
  RETURN_IF_ERROR(Call("to take host memory", DRM_IOCTL_I915_GEM_SET_DOMAIN, &use));
  return object;
}

std::optional<Pinned> Gpu::ObjectAt(uint64_t address) const {
  const std::lock_guard lock(mutex_);
  const auto next = objects_.upper_bound(address);
  return next != objects_.end() && next->second.address <= address ? std::optional(next->second) : std::nullopt;
}

Gpu::Object::~Object() {
  const std::lock_guard lock(gpu_.mutex_);
  gpu_.objects_.erase(pinned_.End());
  drm_gem_close request = {.handle = pinned_.handle};
  gpu_.node_->Ioctl(DRM_IOCTL_GEM_CLOSE, &request);
}

}  // namespace heddle::intel
