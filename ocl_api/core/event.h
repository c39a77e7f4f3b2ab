#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "ocl_api/core/context.h"
#include "ocl_api/core/object.h"
#include "ocl_api/hal/device.h"
#include "platform/task/notification.h"

namespace heddle::ocl {

class Queue;

// The status of a command, or one that the user sets. It only falls: from CL_QUEUED to CL_COMPLETE or an error.
class Event : public Object<Event, _cl_event, CL_INVALID_EVENT> {
 public:
  using Callback = std::function<void(cl_int status)>;

  struct Times {
    uint64_t queued = 0;
    uint64_t submitted = 0;
    hal::Interval ran;
  };

  // A user event.
  explicit Event(Context& context);
  Event(Queue& queue, cl_command_type type);

  Context& context() const { return *context_; }
  Queue* queue() const { return queue_.get(); }
  cl_command_type type() const { return type_; }
  cl_int status() const { return status_.load(std::memory_order_acquire); }

  bool is_profiled() const { return is_profiled_; }
  // Stable once the event is complete.
  const Times& times() const { return times_; }
  void SetRunTime(hal::Interval ran);

  // Lowers the status and runs the callbacks that are due. Returns false if it was as low already, or final.
  bool Advance(cl_int status);

  // Has `callback` run, with no lock held, when the status reaches `threshold`; it gets that value or the error.
  // Returns false, and drops it, if the status is there already.
  bool Watch(cl_int threshold, Callback callback);

  // Returns the final status.
  cl_int Wait();

 private:
  struct Watcher {
    cl_int threshold;
    Callback callback;
  };

  const std::shared_ptr<Context> context_;
  const std::shared_ptr<Queue> queue_;
  const cl_command_type type_;
  const bool is_profiled_ = false;
  Times times_;

  std::mutex mutex_;
  std::atomic<cl_int> status_;
  std::vector<Watcher> watchers_;
  task::Notification done_;
};

}  // namespace heddle::ocl
