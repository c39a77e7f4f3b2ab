#pragma once

#include <atomic>
#include <deque>
#include <list>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "ocl_api/core/command.h"
#include "ocl_api/core/context.h"
#include "ocl_api/core/event.h"
#include "ocl_api/core/object.h"
#include "ocl_api/hal/device.h"

namespace heddle::ocl {

// Holds each command back until its count of unmet dependencies is zero, then submits it to the device's stream, so
// nothing that waits on a user event reaches a device. The stream keeps order, so a command can follow those before it
// as soon as they are submitted. There is no flushing to do.
class Queue : public Object<Queue, _cl_command_queue, CL_INVALID_COMMAND_QUEUE> {
 public:
  static constexpr cl_command_queue_properties kSupportedProperties =
      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

  Queue(Context& context, Device& device, std::shared_ptr<hal::Stream> stream, cl_command_queue_properties properties,
        std::vector<cl_queue_properties> property_list);

  Context& context() const { return *context_; }
  Device& device() const { return device_; }
  hal::Stream& stream() const { return *stream_; }
  cl_command_queue_properties properties() const { return properties_; }
  bool IsProfiled() const { return (properties_ & CL_QUEUE_PROFILING_ENABLE) != 0; }
  std::span<const cl_queue_properties> property_list() const { return property_list_; }

  // `wait_list` holds valid events.
  void Enqueue(std::unique_ptr<Command> command, std::span<const cl_event> wait_list);

  // Returns false if the device has failed a command since the last call.
  bool Finish();

 private:
  friend class Command;

  bool IsInOrder() const { return (properties_ & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0; }
  void AddDependency(Command& command, Event& event);
  void MeetDependency(Command& command, std::unique_lock<std::mutex> lock);
  Command* TakeSubmittable();

  const std::shared_ptr<Context> context_;
  Device& device_;
  const std::shared_ptr<hal::Stream> stream_;
  const cl_command_queue_properties properties_;
  const std::vector<cl_queue_properties> property_list_;

  std::atomic<size_t> unfinished_commands_ = 0;
  std::atomic<bool> has_failed_command_ = false;

  std::mutex mutex_;
  std::list<Command*> held_;    // Not yet submitted, oldest first.
  std::deque<Command*> ready_;  // Those of them that are free to overtake.
  Command* barrier_ = nullptr;  // The latest of them that blocks later commands.
  bool is_submitting_ = false;  // One thread submits at a time, which keeps the order and bounds recursion.
};

}  // namespace heddle::ocl
