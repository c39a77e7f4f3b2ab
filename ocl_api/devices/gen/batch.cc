#include "ocl_api/devices/gen/batch.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "gpu_hw/commands.h"
#include "ocl_api/devices/gen/launch_commands.h"
#include "ocl_api/devices/gen/loaded_kernel.h"
#include "platform/base/status_macros.h"

namespace heddle::intel {
namespace {

Report& ReportIn(const Gpu::Object& object) { return *reinterpret_cast<Report*>(object.data() + kReportAt); }

}  // namespace

absl::StatusOr<Batch> Batch::Create(Gpu& gpu) {
  ASSIGN_OR_RETURN(std::unique_ptr<Gpu::Object> object, gpu.Allocate(kBatchBytes));
  return Batch(gpu, std::move(object));
}

std::vector<Pinned> ObjectsOf(const Gpu& gpu, const hal::Launch& launch) {
  std::vector<Pinned> objects;
  const auto add = [&](uint64_t address) {
    if (const std::optional<Pinned> object = gpu.ObjectAt(address)) objects.push_back(*object);
  };
  for (const uint32_t offset : static_cast<const LoadedKernel&>(*launch.kernel).pointer_offsets) {
    uint64_t pointer = 0;
    std::memcpy(&pointer, &launch.argument_block[offset], sizeof pointer);
    add(pointer);
  }

  std::ranges::for_each(launch.indirect_addresses, add);
  std::ranges::sort(objects, {}, &Pinned::handle);
  objects.erase(std::ranges::unique(objects, {}, &Pinned::handle).begin(), objects.end());
  return objects;
}

absl::Status Batch::Record(const hal::Launch& launch, CompressedSurfaces compressed, const Pinned* scratch,
                           bool is_timed) {
  ReportIn(*object_).done = 0;

  const auto& kernel = static_cast<const LoadedKernel&>(*launch.kernel);
  BatchWriter out(*gpu_, *object_, relocations_);
  ASSIGN_OR_RETURN(const Dispatch dispatch, WriteState(out, launch, compressed));
  EmitCommands(out, kernel, dispatch, scratch, is_timed);
  ASSIGN_OR_RETURN(command_bytes_, out.Finish());

  objects_.clear();
  const auto use = [&](const Pinned& object, std::span<drm_i915_gem_relocation_entry> relocations = {}) {
    // The streams order their own work, so the kernel's implicit fences would only hold other streams up.
    drm_i915_gem_exec_object2& entry =
        objects_.emplace_back(drm_i915_gem_exec_object2{.handle = object.handle, .flags = EXEC_OBJECT_ASYNC});
    if (object.moves) {
      entry.relocation_count = relocations.size();
      entry.relocs_ptr = reinterpret_cast<uintptr_t>(relocations.data());
    } else {
      entry.offset = drm::CanonicalAddress(object.address);
      entry.flags |= EXEC_OBJECT_PINNED | EXEC_OBJECT_SUPPORTS_48B_ADDRESS;
    }
  };
  kernel_relocations_ = kernel.relocations;
  std::ranges::for_each(ObjectsOf(*gpu_, launch), use);
  if (scratch) use(*scratch);
  use(kernel.object->pinned(), kernel_relocations_);
  use(object_->pinned(), relocations_);  // The batch comes last.
  return absl::OkStatus();
}

absl::Status Batch::Submit(uint32_t context) {
  drm_i915_gem_execbuffer2 request = {.buffers_ptr = reinterpret_cast<uintptr_t>(objects_.data()),
                                      .buffer_count = static_cast<uint32_t>(objects_.size()),
                                      .batch_len = command_bytes_,
                                      .flags = I915_EXEC_RENDER};
  if (relocations_.empty()) request.flags |= I915_EXEC_NO_RELOC;
  i915_execbuffer2_set_context_id(request, context);
  return gpu_->Call("to run a kernel", DRM_IOCTL_I915_GEM_EXECBUFFER2, &request);
}

bool Batch::IsDone() const { return std::atomic_ref(ReportIn(*object_).done).load(std::memory_order_acquire) != 0; }

uint64_t Batch::Nanoseconds() const {
  const Report& report = ReportIn(*object_);
  const uint64_t ticks = (report.end_ticks - report.start_ticks) % (uint64_t{1} << hw::kTimestampBits);
  return static_cast<unsigned __int128>(ticks) * 1'000'000'000 / gpu_->timestamp_hz();
}

}  // namespace heddle::intel
