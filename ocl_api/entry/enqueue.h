#pragma once

#include <memory>

#include "ocl_api/core/command.h"
#include "ocl_api/core/queue.h"

namespace heddle::ocl {

// The last three parameters of every clEnqueue function.
struct EventParameters {
  cl_uint wait_count = 0;
  const cl_event* wait_list = nullptr;
  cl_event* event_ret = nullptr;
};

cl_int CheckWaitList(const Queue& queue, const EventParameters& events);

// Checks the wait list, enqueues the command and, if it blocks, waits for it.
cl_int Enqueue(std::unique_ptr<Command> command, cl_command_type type, const EventParameters& events,
               bool is_blocking = false);

}  // namespace heddle::ocl
