#include "ocl_api/entry/enqueue.h"

#include <span>
#include <utility>

#include "ocl_api/entry/api.h"

namespace heddle::ocl {

cl_int CheckWaitList(const Queue& queue, const EventParameters& events) {
  REQUIRE((events.wait_count == 0) == (events.wait_list == nullptr), CL_INVALID_EVENT_WAIT_LIST);
  for (cl_event handle : std::span(events.wait_list, events.wait_count)) {
    const Event* event = Event::From(handle);
    REQUIRE(event != nullptr, CL_INVALID_EVENT_WAIT_LIST);
    REQUIRE(&event->context() == &queue.context(), CL_INVALID_CONTEXT);
  }
  return CL_SUCCESS;
}

cl_int Enqueue(std::unique_ptr<Command> command, cl_command_type type, const EventParameters& events,
               bool is_blocking) {
  Queue& queue = command->queue();
  PROPAGATE(CheckWaitList(queue, events));
  std::shared_ptr<Event> event;
  if (events.event_ret != nullptr || is_blocking || command->blocks_later_commands) event = command->AddEvent(type);
  queue.Enqueue(std::move(command), {events.wait_list, events.wait_count});
  if (is_blocking) PROPAGATE(event->Wait());
  // Only now, since programs pass one variable as both the wait list and the result.
  if (events.event_ret != nullptr) *events.event_ret = event->Retain();
  return CL_SUCCESS;
}

}  // namespace heddle::ocl
