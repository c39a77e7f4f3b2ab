#include "ocl_api/core/queue.h"

#include <utility>

namespace heddle::ocl {

Queue::Queue(Context& context, Device& device, std::shared_ptr<hal::Stream> stream,
             cl_command_queue_properties properties, std::vector<cl_queue_properties> property_list)
    : context_(context.shared_from_this()),
      device_(device),
      stream_(std::move(stream)),
      properties_(properties),
      property_list_(std::move(property_list)) {}

void Queue::Enqueue(std::unique_ptr<Command> owned, std::span<const cl_event> wait_list) {
  Command& command = *owned.release();
  command.follows_earlier_commands |= IsInOrder();
  command.unmet_dependencies_ = 1;  // Met below, when the others have been counted.
  ++unfinished_commands_;

  std::unique_lock lock(mutex_);
  for (cl_event event : wait_list) AddDependency(command, *Event::From(event));
  // One that follows all others is behind the barrier already, and must not fail with it: clFinish would return early.
  if (barrier_ != nullptr && !command.follows_earlier_commands) AddDependency(command, *barrier_->event_);
  if (command.blocks_later_commands && !IsInOrder()) barrier_ = &command;
  command.place_ = held_.insert(held_.end(), &command);
  MeetDependency(command, std::move(lock));
}

void Queue::AddDependency(Command& command, Event& event) {
  command.dependencies_.push_back(event.shared_from_this());
  if (IsInOrder() && event.queue() == this) return;
  command.unmet_dependencies_ += event.Watch(CL_COMPLETE, [&command](cl_int) {
    const std::shared_ptr<Queue> queue = command.queue_;  // The command may have been its last owner.
    queue->MeetDependency(command, std::unique_lock(queue->mutex_));
  });
}

void Queue::MeetDependency(Command& command, std::unique_lock<std::mutex> lock) {
  if (--command.unmet_dependencies_ > 0) return;
  if (!command.follows_earlier_commands) ready_.push_back(&command);
  if (std::exchange(is_submitting_, true)) return;
  while (Command* next = TakeSubmittable()) {
    lock.unlock();
    next->Submit();
    lock.lock();
  }
  is_submitting_ = false;
}

Command* Queue::TakeSubmittable() {
  Command* command = nullptr;
  if (!ready_.empty()) {
    command = ready_.front();
    ready_.pop_front();
  } else if (!held_.empty() && held_.front()->unmet_dependencies_ == 0) {
    command = held_.front();
  } else {
    return nullptr;
  }
  held_.erase(command->place_);
  if (command == barrier_) barrier_ = nullptr;
  return command;
}

bool Queue::Finish() {
  if (unfinished_commands_ > 0) {
    auto marker = std::make_unique<Command>(*this);
    marker->follows_earlier_commands = true;
    const std::shared_ptr<Event> event = marker->AddEvent(CL_COMMAND_MARKER);
    Enqueue(std::move(marker), {});
    event->Wait();
  }
  return !(has_failed_command_ && has_failed_command_.exchange(false));
}

}  // namespace heddle::ocl
