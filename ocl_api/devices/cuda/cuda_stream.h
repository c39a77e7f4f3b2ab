#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>

#include "ocl_api/devices/cuda/engines.h"
#include "ocl_api/devices/cuda/timeline.h"
#include "ocl_api/hal/device.h"

namespace heddle::cuda {

// Most operations go to the GPU as they are submitted. A staged copy or a host call needs a host thread from start to
// end, so it and all behind it wait until the GPU has caught up. A thread that waits moves things on by polling; for
// when none does, a monitor thread exists while there is work.
class CudaStream final : public hal::Stream, public std::enable_shared_from_this<CudaStream> {
 public:
  CudaStream(Engines& engines, StreamHandle stream) : engines_(engines), timeline_(*engines.gpu, stream) {}

  void Submit(hal::Operation& operation) override;
  void Wait(const task::Notification& done) override;

 private:
  enum class Caller { kSubmitter, kPoller };

  // Does what can be done now, unless another thread is at it. Returns whether work remains.
  bool Drive(std::unique_lock<std::mutex> lock, Caller caller);
  bool CanStart(const hal::Work& work, Caller caller) const;
  void Start(hal::Operation& operation);
  absl::Status Issue(const hal::Work& work, StreamHandle stream);
  void Monitor();

  Engines& engines_;
  Timeline timeline_;  // Belongs to the driving thread.
  std::atomic<int> waiters_ = 0;
  std::atomic<uint64_t> submissions_ = 0;

  std::mutex mutex_;
  std::deque<hal::Operation*> pending_;
  bool has_driver_ = false;
  bool has_monitor_ = false;
};

}  // namespace heddle::cuda
