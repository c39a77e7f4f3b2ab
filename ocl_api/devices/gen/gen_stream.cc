#include "ocl_api/devices/gen/gen_stream.h"

#include <utility>

#include "platform/os/clock.h"

namespace heddle::intel {
namespace {

// Less than it takes to hand a transfer to another thread.
constexpr uint64_t kBriefNanoseconds = 10'000;

bool IsBrief(const hal::Work& work) {
  if (std::holds_alternative<hal::HostCall>(work)) return false;
  Extent extent = {0, 1, 1};
  if (const auto* copy = std::get_if<hal::Copy>(&work)) extent = copy->extent;
  if (const auto* fill = std::get_if<hal::Fill>(&work)) extent[0] = fill->bytes;
  return cpu::Transfers::EstimateNanoseconds(extent) <= kBriefNanoseconds;
}

}  // namespace

void GenStream::Submit(hal::Operation& operation) {
  const std::shared_ptr<GenStream> self = shared_from_this();
  std::unique_lock lock(mutex_);
  pending_.push_back(&operation);
  if (has_driver_) return;
  Drive(lock, Caller::kSubmitter);
  if ((pending_.empty() && timeline_.empty()) || std::exchange(has_watcher_, true)) return;
  lock.unlock();
  pool_.Post([self] { self->Watch(); });
}

void GenStream::Wait(const task::Notification& done) {
  task::Pool::Guest(pool_).HelpUntil(done);
  done.Wait();
}

// If it finds another driver, that is a submitter, which calls a new watcher if it leaves work.
void GenStream::Watch() {
  std::unique_lock lock(mutex_);
  while (!has_driver_) {
    Drive(lock, Caller::kWatcher);
    const std::optional<Timeline::Fence> oldest = timeline_.Oldest();
    if (!oldest) break;
    lock.unlock();
    drm_i915_gem_wait wait = {.bo_handle = oldest->handle, .timeout_ns = -1};
    // However the wait ends, the batch's own report tells whether it ran.
    gpu_.Call("to wait", DRM_IOCTL_I915_GEM_WAIT, &wait).IgnoreError();
    lock.lock();
    idle_ = oldest->number;
  }
  has_watcher_ = false;
}

void GenStream::Drive(std::unique_lock<std::mutex>& lock, Caller caller) {
  has_driver_ = true;
  hal::Operation* next = nullptr;
  do {
    if (!pending_.empty() && CanStart(pending_.front()->work, caller)) {
      next = pending_.front();
      pending_.pop_front();
    }
    const uint64_t idle = idle_;
    lock.unlock();
    if (next != nullptr) Start(*std::exchange(next, nullptr));
    timeline_.Retire(idle);
    lock.lock();
  } while (!pending_.empty() && CanStart(pending_.front()->work, caller));
  has_driver_ = false;
}

bool GenStream::CanStart(const hal::Work& work, Caller caller) const {
  if (std::holds_alternative<hal::Launch>(work)) return timeline_.HasRoom();
  return timeline_.empty() && (caller == Caller::kWatcher || IsBrief(work));
}

void GenStream::Start(hal::Operation& operation) {
  if (std::holds_alternative<hal::Launch>(operation.work)) return timeline_.Add(operation);
  operation.OnStart();
  const uint64_t start = os::NowNanoseconds();
  if (const auto* copy = std::get_if<hal::Copy>(&operation.work)) transfers_.Copy(*copy);
  if (const auto* fill = std::get_if<hal::Fill>(&operation.work)) transfers_.Fill(*fill);
  const auto* call = std::get_if<hal::HostCall>(&operation.work);
  const absl::Status status = call != nullptr ? call->run() : absl::OkStatus();
  operation.OnFinish(status, {start, os::NowNanoseconds()});
}

}  // namespace heddle::intel
