#include "ocl_api/devices/gen/gen_stream.h"

#include <utility>

#include "platform/os/clock.h"

namespace heddle::intel {
namespace {

// Less than it takes to hand a transfer to another thread.
constexpr uint64_t kBriefNanoseconds = 10'000;

bool IsBrief(const hal::Work& work) {
  const auto* copy = std::get_if<hal::Copy>(&work);
  return copy != nullptr ? cpu::Transfers::EstimateNanoseconds(copy->extent) <= kBriefNanoseconds
                         : std::holds_alternative<hal::Marker>(work);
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
    engines_.gpu.Wait(oldest->handle);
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
  if (Engines::IsForGpu(work)) return timeline_.HasRoom();
  return timeline_.empty() && (caller == Caller::kWatcher || IsBrief(work));
}

void GenStream::Start(hal::Operation& operation) {
  if (Engines::IsForGpu(operation.work)) {
    std::optional<transfer::Plan> plan;
    return timeline_.Add(operation, engines_.LaunchOf(operation.work, plan));
  }
  operation.OnStart();
  const uint64_t start = os::NowNanoseconds();
  const absl::Status status = engines_.RunOnHost(operation.work);
  operation.OnFinish(status, {start, os::NowNanoseconds()});
}

}  // namespace heddle::intel
