#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "ocl_api/devices/gen/gpu.h"
#include "ocl_api/devices/gen/launch_state.h"
#include "ocl_api/hal/work.h"

namespace heddle::intel {

// The objects that a launch's pointers lead to, each once.
std::vector<Pinned> ObjectsOf(const Gpu& gpu, const hal::Launch& launch);

// The commands and the state of one launch, in one buffer object that is used again and again. A batch sets all the
// state that it needs, so it runs in any context.
class Batch {
 public:
  static absl::StatusOr<Batch> Create(Gpu& gpu);

  // `scratch` has room for every hardware thread. It is null if the kernel needs none.
  absl::Status Record(const hal::Launch& launch, CompressedSurfaces compressed, const Pinned* scratch, bool is_timed);
  absl::Status Submit(uint32_t context);

  uint32_t handle() const { return object_->pinned().handle; }
  // Whether the GPU has run it to the end, and its results are in memory.
  bool IsDone() const;
  // Of a timed batch that is done.
  uint64_t Nanoseconds() const;

 private:
  Batch(Gpu& gpu, std::unique_ptr<Gpu::Object> object) : gpu_(&gpu), object_(std::move(object)) {}

  Gpu* gpu_;
  std::unique_ptr<Gpu::Object> object_;
  std::vector<drm_i915_gem_exec_object2> objects_;
  std::vector<drm_i915_gem_relocation_entry> relocations_;
  std::vector<drm_i915_gem_relocation_entry> kernel_relocations_;  // A copy, since i915 writes to them.
  uint32_t command_bytes_ = 0;
};

}  // namespace heddle::intel
