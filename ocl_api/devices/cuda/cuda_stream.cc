#include "ocl_api/devices/cuda/cuda_stream.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "ocl_api/devices/cuda/cuda_kernel.h"
#include "platform/os/clock.h"
#include "platform/os/thread.h"
#include "platform/task/spin.h"

namespace heddle::cuda {
namespace {

// Up to this size the driver puts a write's bytes into the command stream itself, and a copy is over in microseconds.
constexpr uint64_t kSmallCopyBytes = 64 << 10;

// A sleep can overshoot by a tenth of a millisecond, which stops mattering for work about this long.
constexpr uint64_t kSpinNanoseconds = 2'000'000;
// The monitor stays through the gaps in a host's loop, since starting a thread costs as much as several launches.
constexpr uint64_t kMonitorLingerNanoseconds = 20'000'000;

// Sleeps in proportion to the time already waited, which keeps both the delay and the load to a few percent.
void Doze(uint64_t since_ns) {
  constexpr uint64_t kShortest = 50'000;
  constexpr uint64_t kLongest = 1'000'000;
  const uint64_t waited = os::NowNanoseconds() - since_ns;
  std::this_thread::sleep_for(std::chrono::nanoseconds(std::clamp(waited / 64, kShortest, kLongest)));
}

bool NeedsHostThread(const hal::Work& work) {
  const auto* copy = std::get_if<hal::Copy>(&work);
  if (copy == nullptr) return std::holds_alternative<hal::HostCall>(work);
  const bool is_inline_write = copy->source.is_host && copy->IsDense() && Volume(copy->extent) <= kSmallCopyBytes;
  return copy->InvolvesHost() && !is_inline_write;
}

}  // namespace

void CudaStream::Submit(hal::Operation& operation) {
  std::unique_lock lock(mutex_);
  pending_.push_back(&operation);
  ++submissions_;
  if (!Drive(std::move(lock), Caller::kSubmitter)) return;

  lock = std::unique_lock(mutex_);
  // If the system grants no thread, the work still finishes when someone waits.
  has_monitor_ =
      has_monitor_ || os::StartBackgroundThread("heddle-cuda", [self = shared_from_this()] { self->Monitor(); });
}

void CudaStream::Wait(const task::Notification& done) {
  ++waiters_;
  const auto is_over = [&] { return done.IsNotified() || !Drive(std::unique_lock(mutex_), Caller::kPoller); };
  const uint64_t start = os::NowNanoseconds();
  if (!task::SpinUntil(is_over, kSpinNanoseconds)) {
    while (!is_over()) Doze(start);
  }
  --waiters_;
  done.Wait();  // Its command may not have been submitted yet, and then the monitor will see to it.
}

void CudaStream::Monitor() {
  uint64_t seen = 0;
  for (uint64_t last_submission_ns = 0;; Doze(last_submission_ns)) {
    if (const uint64_t now = submissions_; std::exchange(seen, now) != now) last_submission_ns = os::NowNanoseconds();
    if (waiters_ > 0 || Drive(std::unique_lock(mutex_), Caller::kPoller)) continue;
    const std::lock_guard lock(mutex_);
    if (submissions_ == seen && os::NowNanoseconds() - last_submission_ns > kMonitorLingerNanoseconds) {
      has_monitor_ = false;
      return;
    }
  }
}

bool CudaStream::Drive(std::unique_lock<std::mutex> lock, Caller caller) {
  if (has_driver_) return true;
  if (pending_.empty() && timeline_.empty()) return false;
  has_driver_ = true;
  lock.unlock();
  const Gpu::Current current(*engines_.gpu);
  if (caller == Caller::kPoller && !timeline_.Poll()) return true;  // The process is exiting: nobody drives again.

  lock.lock();
  while (!pending_.empty() && CanStart(pending_.front()->work, caller)) {
    hal::Operation& operation = *pending_.front();
    pending_.pop_front();
    lock.unlock();
    Start(operation);
    lock.lock();
  }
  has_driver_ = false;
  return !pending_.empty() || !timeline_.empty();
}

bool CudaStream::CanStart(const hal::Work& work, Caller caller) const {
  if (!NeedsHostThread(work)) return true;
  const auto* copy = std::get_if<hal::Copy>(&work);
  return timeline_.empty() &&
         (caller == Caller::kPoller || (copy != nullptr && Volume(copy->extent) <= kSmallCopyBytes));
}

void CudaStream::Start(hal::Operation& operation) {
  const hal::Work& work = operation.work;
  const bool is_idle_marker = std::holds_alternative<hal::Marker>(work) && timeline_.empty();
  if (!NeedsHostThread(work) && !is_idle_marker) {
    return timeline_.Add(operation, [&](StreamHandle stream) { return Issue(work, stream); });
  }
  operation.OnStart();
  const uint64_t start = os::NowNanoseconds();
  absl::Status status;
  if (const auto* copy = std::get_if<hal::Copy>(&work)) status = engines_.CopyThroughStaging(*copy);
  if (const auto* call = std::get_if<hal::HostCall>(&work)) status = call->run();
  if (!absl::IsCancelled(status)) operation.OnFinish(status, {start, os::NowNanoseconds()});
}

absl::Status CudaStream::Issue(const hal::Work& work, StreamHandle stream) {
  if (const auto* copy = std::get_if<hal::Copy>(&work)) return engines_.on_device.Copy(*copy, stream);
  if (const auto* fill = std::get_if<hal::Fill>(&work)) return engines_.on_device.Fill(*fill, stream);
  if (const auto* launch = std::get_if<hal::Launch>(&work)) {
    return static_cast<const CudaKernel&>(*launch->kernel).Launch(*launch, stream);
  }
  return absl::OkStatus();
}

}  // namespace heddle::cuda
