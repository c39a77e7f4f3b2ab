#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "absl/functional/function_ref.h"
#include "ocl_api/devices/cpu/transfers.h"
#include "ocl_api/hal/device.h"
#include "platform/task/pool.h"

namespace heddle::cpu {

// One thread at a time drives the stream, running its operations and sharing each with the pool. The driver is
// whoever gets there first: the submitter if the work is brief, a thread that waits, or one of the pool's.
class CpuStream final : public hal::Stream, public std::enable_shared_from_this<CpuStream> {
 public:
  CpuStream(task::Pool& pool, const Transfers& transfers) : pool_(pool), transfers_(transfers) {}

  void Submit(hal::Operation& operation) override;
  void Wait(const task::Notification& done) override;

 private:
  // Runs pending operations, if nobody else does, for as long as `should_run` agrees; the pool gets the rest.
  void Drive(std::unique_lock<std::mutex> lock, absl::FunctionRef<bool(const hal::Work&)> should_run);
  void Execute(hal::Operation& operation);

  task::Pool& pool_;
  const Transfers& transfers_;

  std::mutex mutex_;
  std::deque<hal::Operation*> pending_;
  bool has_driver_ = false;
  bool is_posted_ = false;  // A task that will try to drive is queued in the pool.
};

}  // namespace heddle::cpu
