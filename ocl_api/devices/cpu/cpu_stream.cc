#include "ocl_api/devices/cpu/cpu_stream.h"

#include <utility>

#include "ocl_api/devices/cpu/cpu_kernel.h"
#include "ocl_api/devices/cpu/tuning.h"
#include "platform/os/clock.h"

namespace heddle::cpu {
namespace {

CpuKernel& KernelOf(const hal::Launch& launch) { return static_cast<CpuKernel&>(*launch.kernel); }

bool IsBrief(const hal::Work& work) {
  if (std::holds_alternative<hal::HostCall>(work)) return false;
  uint64_t nanoseconds = 0;
  if (const auto* copy = std::get_if<hal::Copy>(&work)) nanoseconds = Transfers::EstimateNanoseconds(copy->extent);
  if (const auto* fill = std::get_if<hal::Fill>(&work)) nanoseconds = Transfers::EstimateNanoseconds(fill->extent);
  if (const auto* launch = std::get_if<hal::Launch>(&work)) {
    if (launch->may_wait_for_host) return false;
    nanoseconds = KernelOf(*launch).EstimateNanoseconds(*launch).value_or(UINT64_MAX);
  }
  return nanoseconds <= kBriefNanoseconds;
}

}  // namespace

void CpuStream::Submit(hal::Operation& operation) {
  std::unique_lock lock(mutex_);
  pending_.push_back(&operation);
  bool is_next = pending_.size() == 1;
  Drive(std::move(lock), [&](const hal::Work& work) { return std::exchange(is_next, false) && IsBrief(work); });
}

void CpuStream::Wait(const task::Notification& done) {
  {
    task::Pool::Guest guest(pool_);
    Drive(std::unique_lock(mutex_), [&](const hal::Work&) { return !done.IsNotified(); });
    guest.HelpUntil(done);
  }
  done.Wait();
}

void CpuStream::Drive(std::unique_lock<std::mutex> lock, absl::FunctionRef<bool(const hal::Work&)> should_run) {
  if (has_driver_) return;
  has_driver_ = true;
  while (!pending_.empty() && should_run(pending_.front()->work)) {
    hal::Operation& operation = *pending_.front();
    pending_.pop_front();
    lock.unlock();
    Execute(operation);
    lock.lock();
  }
  has_driver_ = false;
  if (pending_.empty() || std::exchange(is_posted_, true)) return;

  lock.unlock();
  pool_.Post([self = shared_from_this()] {
    std::unique_lock task_lock(self->mutex_);
    self->is_posted_ = false;
    self->Drive(std::move(task_lock), [](const hal::Work&) { return true; });
  });
}

void CpuStream::Execute(hal::Operation& operation) {
  operation.OnStart();
  hal::Interval ran;
  if (operation.wants_timing) ran.start = os::NowNanoseconds();
  absl::Status status;
  if (const auto* copy = std::get_if<hal::Copy>(&operation.work)) transfers_.Copy(*copy);
  if (const auto* fill = std::get_if<hal::Fill>(&operation.work)) transfers_.Fill(*fill);
  if (const auto* launch = std::get_if<hal::Launch>(&operation.work)) status = KernelOf(*launch).Run(*launch, pool_);
  if (const auto* call = std::get_if<hal::HostCall>(&operation.work)) status = call->run();
  if (operation.wants_timing) ran.end = os::NowNanoseconds();
  operation.OnFinish(status, ran);
}

}  // namespace heddle::cpu
