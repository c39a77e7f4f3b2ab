#include "ocl_api/core/event.h"

#include <span>

#include "absl/container/inlined_vector.h"
#include "ocl_api/core/queue.h"
#include "ocl_api/entry/api.h"
#include "ocl_api/entry/info_reply.h"

namespace heddle::ocl {
namespace {

Created<cl_event> CreateUserEvent(cl_context handle) {
  RESOLVE(Context, context, handle);
  return std::make_shared<Event>(context)->Retain();
}

cl_int SetUserEventStatus(cl_event handle, cl_int status) {
  RESOLVE(Event, event, handle);
  REQUIRE(event.type() == CL_COMMAND_USER, CL_INVALID_EVENT);
  REQUIRE(status <= CL_COMPLETE, CL_INVALID_VALUE);
  // A callback may release the event.
  return event.shared_from_this()->Advance(status) ? CL_SUCCESS : CL_INVALID_OPERATION;
}

cl_int WaitForEvents(cl_uint count, const cl_event* list) {
  REQUIRE(count > 0 && list != nullptr, CL_INVALID_VALUE);
  absl::InlinedVector<std::shared_ptr<Event>, 4> events;
  for (cl_event handle : std::span(list, count)) {
    RESOLVE(Event, event, handle);
    events.push_back(event.shared_from_this());
    REQUIRE(&event.context() == &events.front()->context(), CL_INVALID_CONTEXT);
  }
  bool has_failure = false;
  for (const std::shared_ptr<Event>& event : events) has_failure |= event->Wait() < 0;
  return has_failure ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS;
}

cl_int SetEventCallback(cl_event handle, cl_int threshold, void(CL_CALLBACK* notify)(cl_event, cl_int, void*),
                        void* user_data) {
  RESOLVE(Event, event, handle);
  REQUIRE(notify != nullptr && threshold >= CL_COMPLETE && threshold <= CL_SUBMITTED, CL_INVALID_VALUE);
  if (!event.Watch(threshold, [=](cl_int status) { notify(handle, status, user_data); })) {
    const cl_int status = event.status();
    notify(handle, status < 0 ? status : threshold, user_data);
  }
  return CL_SUCCESS;
}

cl_int GetEventInfo(cl_event handle, cl_event_info name, size_t size, void* value, size_t* size_ret) {
  RESOLVE(Event, event, handle);
  const InfoReply reply(size, value, size_ret);
  switch (name) {
    case CL_EVENT_COMMAND_QUEUE:
      return reply.Value<cl_command_queue>(event.queue());
    case CL_EVENT_CONTEXT:
      return reply.Value<cl_context>(event.context().handle());
    case CL_EVENT_COMMAND_TYPE:
      return reply.Value<cl_command_type>(event.type());
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
      return reply.Value<cl_int>(event.status());
    case CL_EVENT_REFERENCE_COUNT:
      return reply.Value<cl_uint>(event.reference_count());
    default:
      return CL_INVALID_VALUE;
  }
}

cl_int GetEventProfilingInfo(cl_event handle, cl_profiling_info name, size_t size, void* value, size_t* size_ret) {
  RESOLVE(Event, event, handle);
  REQUIRE(event.is_profiled() && event.status() == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE);
  const InfoReply reply(size, value, size_ret);
  switch (name) {
    case CL_PROFILING_COMMAND_QUEUED:
      return reply.Value<cl_ulong>(event.times().queued);
    case CL_PROFILING_COMMAND_SUBMIT:
      return reply.Value<cl_ulong>(event.times().submitted);
    case CL_PROFILING_COMMAND_START:
      return reply.Value<cl_ulong>(event.times().ran.start);
    case CL_PROFILING_COMMAND_END:
    case CL_PROFILING_COMMAND_COMPLETE:
      return reply.Value<cl_ulong>(event.times().ran.end);
    default:
      return CL_INVALID_VALUE;
  }
}

}  // namespace

void AddEventEntries(cl_icd_dispatch& table) {
  table.clCreateUserEvent = kExport<CreateUserEvent>;
  table.clSetUserEventStatus = kExport<SetUserEventStatus>;
  table.clWaitForEvents = kExport<WaitForEvents>;
  table.clSetEventCallback = kExport<SetEventCallback>;
  table.clGetEventInfo = kExport<GetEventInfo>;
  table.clGetEventProfilingInfo = kExport<GetEventProfilingInfo>;
  table.clRetainEvent = kExport<Retain<Event>>;
  table.clReleaseEvent = kExport<Release<Event>>;
}

}  // namespace heddle::ocl
