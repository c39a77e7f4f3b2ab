#include "ocl_api/core/event.h"

#include <algorithm>
#include <utility>

#include "ocl_api/core/queue.h"
#include "platform/os/clock.h"

namespace heddle::ocl {

Event::Event(Context& context) : context_(context.shared_from_this()), type_(CL_COMMAND_USER), status_(CL_SUBMITTED) {}

Event::Event(Queue& queue, cl_command_type type)
    : context_(queue.context().shared_from_this()),
      queue_(queue.shared_from_this()),
      type_(type),
      is_profiled_(queue.IsProfiled()),
      status_(CL_QUEUED) {
  if (is_profiled_) times_.queued = os::NowNanoseconds();
}

// A device's clock is mapped onto the host's only roughly, and the counters must not run backwards.
void Event::SetRunTime(hal::Interval ran) {
  const uint64_t start = std::max(ran.start, times_.submitted);
  times_.ran = {start, start + (std::max(ran.end, ran.start) - ran.start)};
}

bool Event::Advance(cl_int status) {
  std::vector<Watcher> due;
  {
    const std::lock_guard lock(mutex_);
    if (status_ <= std::max(status, CL_COMPLETE)) return false;
    if (status == CL_SUBMITTED && is_profiled_) times_.submitted = os::NowNanoseconds();
    status_.store(status, std::memory_order_release);
    for (Watcher& watcher : watchers_) {
      if (watcher.threshold >= status) due.push_back(std::move(watcher));
    }
    std::erase_if(watchers_, [&](const Watcher& watcher) { return watcher.threshold >= status; });
  }
  for (const Watcher& watcher : due) watcher.callback(status < 0 ? status : watcher.threshold);
  if (status <= CL_COMPLETE) done_.Notify();
  return true;
}

bool Event::Watch(cl_int threshold, Callback callback) {
  const std::lock_guard lock(mutex_);
  if (status_ <= threshold) return false;
  watchers_.push_back({threshold, std::move(callback)});
  return true;
}

cl_int Event::Wait() {
  if (status() > CL_COMPLETE) queue_ ? queue_->stream().Wait(done_) : done_.Wait();
  return status();
}

}  // namespace heddle::ocl
