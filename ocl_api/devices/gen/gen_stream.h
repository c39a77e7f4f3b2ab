#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>

#include "ocl_api/devices/gen/engines.h"
#include "ocl_api/devices/gen/timeline.h"
#include "ocl_api/hal/device.h"
#include "platform/task/pool.h"

namespace heddle::intel {

// Work for the GPU goes to it at once. The host does its own when the GPU has caught up.
//
// One thread at a time drives the stream: it starts what can start and finishes what is done. If work is left, a task
// sleeps in the kernel until the oldest batch has left the GPU, and drives again.
class GenStream final : public hal::Stream, public std::enable_shared_from_this<GenStream> {
 public:
  GenStream(Engines& engines, task::Pool& pool) : engines_(engines), pool_(pool), timeline_(engines.gpu) {}

  void Submit(hal::Operation& operation) override;
  void Wait(const task::Notification& done) override;

 private:
  enum class Caller { kSubmitter, kWatcher };

  void Drive(std::unique_lock<std::mutex>& lock, Caller caller);
  bool CanStart(const hal::Work& work, Caller caller) const;
  void Start(hal::Operation& operation);
  void Watch();

  Engines& engines_;
  task::Pool& pool_;

  Timeline timeline_;  // The driver's.

  std::mutex mutex_;
  std::deque<hal::Operation*> pending_;
  bool has_driver_ = false;
  bool has_watcher_ = false;
  uint64_t idle_ = 0;  // The number of the last batch that was waited for.
};

}  // namespace heddle::intel
