#include "ocl_api/core/command.h"

#include <algorithm>
#include <utility>

#include "ocl_api/core/queue.h"
#include "platform/base/status_macros.h"

namespace heddle::ocl {

// In a profiled queue even commands without events are timed, since a device may place each after the one before.
Command::Command(Queue& queue) : queue_(queue.shared_from_this()) { wants_timing = queue.IsProfiled(); }

absl::StatusOr<uint64_t> Command::Use(MemObject& object, ByteRange range, Access access) {
  ASSIGN_OR_RETURN(const hal::Memory* replica, object.storage().On(queue_->device()));
  uses_.push_back({object.shared_from_this(), {object.offset() + range.offset, range.size}, access});
  return replica->address() + object.offset();
}

std::shared_ptr<Event> Command::AddEvent(cl_command_type type) {
  event_ = std::make_shared<Event>(*queue_, type);
  is_watched = true;
  return event_;
}

bool Command::HasFailedDependency() const {
  return std::ranges::any_of(dependencies_, [](const std::shared_ptr<Event>& event) { return event->status() < 0; });
}

void Command::Submit() {
  if (HasFailedDependency()) return Retire(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  for (const MemoryUse& use : uses_) {
    const absl::Status status = use.object->storage().Acquire(queue_->device(), use.range, use.access);
    if (!status.ok()) return OnFinish(status, {});
  }
  if (event_) event_->Advance(CL_SUBMITTED);
  for (Step& step : earlier_steps_) {
    step.wants_timing = queue_->IsProfiled();
    queue_->stream().Submit(step);
  }
  queue_->stream().Submit(*this);
}

void Command::Step::OnFinish(const absl::Status& status, hal::Interval ran) {
  command.earlier_status_.Update(status);
  command.earlier_start_ = std::min(command.earlier_start_, ran.start);
}

void Command::OnStart() {
  if (event_) event_->Advance(CL_RUNNING);
}

void Command::OnFinish(const absl::Status& status, hal::Interval ran) {
  absl::Status outcome = earlier_status_;
  outcome.Update(status);
  if (outcome.ok()) outcome = Conclude(ran);
  if (!outcome.ok()) {
    queue_->has_failed_command_ = true;
    return Retire(queue_->context().Report(outcome));
  }
  if (event_) event_->SetRunTime({std::min(earlier_start_, ran.start), ran.end});
  // A dependency that was ahead in the same stream may have failed since this was submitted.
  Retire(HasFailedDependency() ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_COMPLETE);
}

void Command::Retire(cl_int status) {
  const std::shared_ptr<Queue> queue = std::move(queue_);
  const std::shared_ptr<Event> event = std::move(event_);
  // First, so that whoever sees the command complete finds its buffers released.
  delete this;
  if (event) event->Advance(status);
  --queue->unfinished_commands_;
}

}  // namespace heddle::ocl
