#include "ocl_api/devices/gen/timeline.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "ocl_api/devices/gen/loaded_kernel.h"
#include "platform/base/status_macros.h"
#include "platform/os/clock.h"

namespace heddle::intel {
namespace {

// The size of the object that gives every hardware thread this much. Threads are numbered with gaps, as if an EU had
// eight and no subslice or EU were left out.
uint64_t ScratchBytes(const hw::Product& product, uint32_t bytes_per_thread) {
  using enum hw::GenerationId;
  const hw::GenerationId id = product.generation->id;
  const uint32_t subslices =
      id < kGen8 ? product.subslices : std::max(product.subslices, id == kGen11 ? 8 : 4 * product.slices);
  return uint64_t{bytes_per_thread} * subslices * std::bit_ceil(std::max(product.eus_per_subslice, 8U)) * 8;
}

}  // namespace

absl::Status Timeline::CreateContext() {
  drm_i915_gem_context_create create = {};
  RETURN_IF_ERROR(gpu_.Call("to create a context", DRM_IOCTL_I915_GEM_CONTEXT_CREATE, &create));
  context_ = create.ctx_id;
  // After a hang, the launches behind it must not run on its half-written results.
  drm_i915_gem_context_param parameter = {.ctx_id = create.ctx_id, .param = I915_CONTEXT_PARAM_RECOVERABLE, .value = 0};
  return gpu_.Call("to configure a context", DRM_IOCTL_I915_GEM_CONTEXT_SETPARAM, &parameter);
}

void Timeline::DropContext() {
  if (!context_) return;
  drm_i915_gem_context_destroy destroy = {.ctx_id = *std::exchange(context_, std::nullopt)};
  gpu_.Call("to destroy a context", DRM_IOCTL_I915_GEM_CONTEXT_DESTROY, &destroy).IgnoreError();
}

absl::Status Timeline::Submit(Submission& submission, const hal::Launch& launch, CompressedSurfaces compressed) {
  const hal::Operation& operation = *submission.operation;

  if (!context_) RETURN_IF_ERROR(CreateContext());
  std::optional<Batch>& batch = BatchOf(submission.number);
  if (!batch) {
    ASSIGN_OR_RETURN(batch, Batch::Create(gpu_));
  }
  if (const uint32_t per_thread = static_cast<const LoadedKernel&>(*launch.kernel).scratch_bytes; per_thread > 0) {
    const uint64_t bytes = ScratchBytes(gpu_.product(), per_thread);
    if (!scratch_ || scratch_->pinned().bytes < bytes) {
      ASSIGN_OR_RETURN(scratch_, gpu_.Allocate(bytes));
    }
    submission.scratch = scratch_;
  }
  RETURN_IF_ERROR(
      batch->Record(launch, compressed, submission.scratch ? &scratch_->pinned() : nullptr, operation.wants_timing));
  if (operation.wants_timing) submission.issued_ns = os::NowNanoseconds();
  return batch->Submit(*context_);
}

void Timeline::Add(hal::Operation& operation, const absl::StatusOr<hal::Launch>& launch,
                   CompressedSurfaces compressed) {
  Submission& submission = in_flight_.emplace_back(Submission{&operation, ++last_number_});
  submission.status = launch.ok() ? Submit(submission, *launch, compressed) : launch.status();
}

void Timeline::Retire(uint64_t idle) {
  while (!in_flight_.empty()) {
    Submission& front = in_flight_.front();
    if (front.status.ok() && !BatchOf(front.number)->IsDone()) {
      if (front.number > idle) return;
      front.status = absl::AbortedError("the GPU hung, and was reset before the kernel had finished");
    }
    // The GPU measures how long the work took. It is taken to have begun once it was issued and its turn had come.
    hal::Interval ran;
    if (front.status.ok() && front.operation->wants_timing) {
      ran.start = std::max(front.issued_ns, last_end_ns_);
      ran.end = last_end_ns_ = ran.start + BatchOf(front.number)->Nanoseconds();
    }
    // The kernel has banned the context. It is replaced once all that was submitted to it has failed.
    is_banned_ |= absl::IsAborted(front.status);
    if (in_flight_.size() == 1 && std::exchange(is_banned_, false)) DropContext();
    const Submission finished = std::move(front);
    in_flight_.pop_front();
    finished.operation->OnFinish(finished.status, ran);
  }
}

std::optional<Timeline::Fence> Timeline::Oldest() const {
  if (in_flight_.empty()) return std::nullopt;
  const uint64_t number = in_flight_.front().number;
  return Fence{batches_[number % batches_.size()]->handle(), number};
}

}  // namespace heddle::intel
