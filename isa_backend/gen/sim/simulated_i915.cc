#include "isa_backend/gen/sim/simulated_i915.h"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <mutex>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "absl/strings/str_format.h"
#include "isa_backend/gen/sim/command_streamer.h"
#include "isa_backend/gen/sim/dispatcher.h"
#include "isa_backend/gen/sim/gem_objects.h"
#include "isa_backend/gen/sim/submission.h"

namespace heddle::gen::sim {
namespace {

// Steppings that were sold, for which Intel's driver leaves out its workarounds for earlier ones.
int RevisionOf(const hw::Product& product) { return product.generation->id == hw::GenerationId::kGen9 ? 6 : 1; }

void CopyString(std::string_view text, char* to, __kernel_size_t& length) {
  if (to != nullptr) text.copy(to, length);
  length = text.size();
}

int TellVersion(drm_version& version) {
  version.version_major = 1;
  version.version_minor = 6;
  version.version_patchlevel = 0;
  CopyString("i915", version.name, version.name_len);
  CopyString("0", version.date, version.date_len);
  CopyString("Intel Graphics, simulated by Heddle", version.desc, version.desc_len);
  return 0;
}

class SimulatedI915 final : public drm::I915 {
 public:
  SimulatedI915(const hw::Product& product, Options options, task::Pool& pool, int file)
      : product_(product), options_(std::move(options)), objects_(file), dispatcher_(options_, pool) {
    AddContext(0);
  }

  int Descriptor() const override { return objects_.file(); }

  int Ioctl(uint32_t request, void* argument) override {
    if (argument == nullptr) return EFAULT;
    const std::lock_guard lock(mutex_);
    const Argument as = {argument};
    // clang-format off
    switch (request) {
      case DRM_IOCTL_VERSION: return TellVersion(as);
      case DRM_IOCTL_I915_GETPARAM: return GetParameter(as);
      case DRM_IOCTL_I915_REG_READ: return ReadRegister(as);
      case DRM_IOCTL_I915_GEM_CONTEXT_CREATE: return CreateContext(as);
      case DRM_IOCTL_I915_GEM_CONTEXT_CREATE_EXT: return CreateContext(as);
      case DRM_IOCTL_I915_GEM_CONTEXT_DESTROY: return DestroyContext(as);
      case DRM_IOCTL_I915_GEM_CONTEXT_GETPARAM: return GetContextParameter(as);
      case DRM_IOCTL_I915_GEM_CONTEXT_SETPARAM: return SetContextParameter(as);
      case DRM_IOCTL_I915_GET_RESET_STATS: return TellResets(as);
      case DRM_IOCTL_I915_GEM_CREATE: return objects_.Create(as);
      case DRM_IOCTL_I915_GEM_USERPTR: return objects_.Wrap(as);
      case DRM_IOCTL_GEM_CLOSE: return objects_.Close(as);
      case DRM_IOCTL_I915_GEM_MMAP: return objects_.Map(as);
      case DRM_IOCTL_I915_GEM_MMAP_OFFSET: return objects_.TellOffset(as);
      // Each starts with a handle. Objects are always idle and coherent, and tiling matters only to the aperture.
      case DRM_IOCTL_I915_GEM_WAIT: case DRM_IOCTL_I915_GEM_SET_DOMAIN: case DRM_IOCTL_I915_GEM_SET_TILING:
      case DRM_IOCTL_I915_GEM_SET_CACHING:
        return objects_.Find(*static_cast<uint32_t*>(argument)) ? 0 : ENOENT;
      case DRM_IOCTL_I915_GEM_BUSY: return Answer(as, &drm_i915_gem_busy::busy, 0);
      case DRM_IOCTL_I915_GEM_MADVISE: return Answer(as, &drm_i915_gem_madvise::retained, 1);
      case DRM_IOCTL_I915_GEM_GET_TILING: return Answer(as, &drm_i915_gem_get_tiling::swizzle_mode, I915_BIT_6_SWIZZLE_NONE);
      case DRM_IOCTL_I915_GEM_GET_APERTURE: return TellAperture(as);
      // A batch has ended before anybody can wait for it.
      case DRM_IOCTL_SYNCOBJ_CREATE: return static_cast<drm_syncobj_create&>(as).handle = ++last_sync_object_, 0;
      case DRM_IOCTL_SYNCOBJ_WAIT: case DRM_IOCTL_SYNCOBJ_DESTROY: return 0;
      case DRM_IOCTL_I915_GEM_EXECBUFFER2: case DRM_IOCTL_I915_GEM_EXECBUFFER2_WR: return Submit(as);
      default: return EINVAL;
    }
    // clang-format on
  }

 private:
  // Becomes whatever structure the handler takes.
  struct Argument {
    template <typename Structure>
    operator Structure&() const {  // NOLINT(google-explicit-constructor)
      return *static_cast<Structure*>(pointer);
    }

    void* pointer;
  };

  struct Report {
    uint32_t handle;
    uint64_t offset;
    uint64_t value;
  };

  struct Context {
    CommandStreamer streamer;
    bool hung = false;
    std::vector<Report> withheld;  // What the failed batches would have written to tell of their progress.
  };

  void AddContext(uint32_t id) { contexts_.emplace(id, Context{CommandStreamer(product_, options_, dispatcher_)}); }

  int GetParameter(const drm_i915_getparam& request) const {
    const bool knows_topology = product_.generation->id >= hw::GenerationId::kGen75;
    const auto answer = [&](int value) { return *request.value = value, 0; };
    // clang-format off
    switch (request.param) {
      case I915_PARAM_CHIPSET_ID: return answer(product_.pci_ids[0]);
      case I915_PARAM_REVISION: return answer(RevisionOf(product_));
      case I915_PARAM_EU_TOTAL: return knows_topology ? answer(product_.Eus()) : ENODEV;
      case I915_PARAM_SUBSLICE_TOTAL: return knows_topology ? answer(product_.subslices) : ENODEV;
      case I915_PARAM_CS_TIMESTAMP_FREQUENCY: return answer(product_.timestamp_hz);
      case I915_PARAM_HAS_EXEC_SOFTPIN: case I915_PARAM_HAS_EXECBUF2: case I915_PARAM_HAS_WAIT_TIMEOUT:
      case I915_PARAM_HAS_LLC: case I915_PARAM_HAS_EXEC_NO_RELOC: case I915_PARAM_MMAP_VERSION:
        return answer(1);
      case I915_PARAM_CMD_PARSER_VERSION: return answer(hw::HasWideAddresses(*product_.generation) ? 0 : 10);
      case I915_PARAM_HAS_SCHEDULER: return answer(0);
      default: return EINVAL;
    }
    // clang-format on
  }

  // To a question that has the same answer for every object.
  template <typename Request>
  int Answer(Argument argument, uint32_t Request::* member, uint32_t value) const {
    Request& request = argument;
    request.*member = value;
    return objects_.Find(request.handle) ? 0 : ENOENT;
  }

  int TellAperture(drm_i915_gem_get_aperture& request) const {
    request.aper_size = request.aper_available_size = uint64_t{1} << std::min(product_.generation->address_bits, 32U);
    return 0;
  }

  int ReadRegister(drm_i915_reg_read& request) const {
    if ((request.offset & ~uint64_t{I915_REG_READ_8B_WA}) != hw::kTimestampRegister) return EINVAL;
    request.val = Timestamp(product_);
    return 0;
  }

  // The extended request starts as the plain one does.
  int CreateContext(drm_i915_gem_context_create& request) {
    if (request.pad != 0) return EINVAL;
    AddContext(request.ctx_id = ++last_context_);
    return 0;
  }

  int DestroyContext(const drm_i915_gem_context_destroy& request) {
    return request.ctx_id != 0 && contexts_.erase(request.ctx_id) == 1 ? 0 : ENOENT;
  }

  int GetContextParameter(drm_i915_gem_context_param& request) const {
    if (!contexts_.contains(request.ctx_id)) return ENOENT;
    if (request.param != I915_CONTEXT_PARAM_GTT_SIZE && request.param != I915_CONTEXT_PARAM_VM) return EINVAL;
    request.value =
        request.param == I915_CONTEXT_PARAM_VM ? request.ctx_id + 1 : uint64_t{1} << product_.generation->address_bits;
    return 0;
  }

  int SetContextParameter(const drm_i915_gem_context_param& request) const {
    if (!contexts_.contains(request.ctx_id)) return ENOENT;
    return request.param == I915_CONTEXT_PARAM_RECOVERABLE && request.value == 0 ? 0 : EINVAL;
  }

  // Intel's driver learns of a hang only here, while it waits in vain for a batch's report. But it frees memory only
  // once the report has come, and spins until then. So the reports are made now.
  int TellResets(drm_i915_reset_stats& request) {
    const auto context = contexts_.find(request.ctx_id);
    if (context == contexts_.end()) return ENOENT;
    request.reset_count = request.batch_pending = 0;
    request.batch_active = context->second.hung;
    for (const auto& [handle, offset, value] : std::exchange(context->second.withheld, {})) {
      if (const GemObjects::Object* object = objects_.Find(handle))
        std::memcpy(object->data + offset, &value, sizeof value);
    }
    return 0;
  }

  int Submit(const drm_i915_gem_execbuffer2& request) {
    const auto found = contexts_.find(i915_execbuffer2_get_context_id(request));
    if (found == contexts_.end()) return ENOENT;
    Context& context = found->second;
    const absl::StatusOr<Submission> submission =
        Submission::Prepare(*product_.generation, objects_, request, submissions_++);
    if (!submission.ok()) {
      options_.log(absl::StrFormat("submission refused: %s", submission.status().message()));
      return absl::IsNotFound(submission.status())            ? ENOENT
             : absl::IsResourceExhausted(submission.status()) ? ENOSPC
                                                              : EINVAL;
    }
    if (!context.hung) {
      const absl::Status status = context.streamer.Run(submission->memory, submission->batch);
      if (status.ok()) return 0;
      options_.log(absl::StrFormat("batch stopped: %s", status.message()));
      context.hung = true;
    }
    for (const hw::PipeControl& report : context.streamer.FindProgressReports(submission->memory, submission->batch)) {
      if (const Placement* placement = submission->memory.Find(report.address, sizeof report.immediate)) {
        context.withheld.push_back({placement->handle, report.address - placement->address, report.immediate});
      }
    }
    return EIO;
  }

  const hw::Product& product_;
  const Options options_;
  std::mutex mutex_;
  GemObjects objects_;
  Dispatcher dispatcher_;
  absl::node_hash_map<uint32_t, Context> contexts_;
  uint32_t last_context_ = 0;
  uint32_t last_sync_object_ = 0;
  uint64_t submissions_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<drm::I915>> OpenSimulatedI915(const hw::Product& product, Options options,
                                                             task::Pool& pool) {
  const int file = memfd_create("heddle-sim", MFD_CLOEXEC);
  if (file < 0) return absl::ErrnoToStatus(errno, "cannot create the simulated GPU's memory");
  return std::make_unique<SimulatedI915>(product, std::move(options), pool, file);
}

}  // namespace heddle::gen::sim
