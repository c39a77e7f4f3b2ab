// What SVM and USM share, once their entry points have resolved the handles.
#pragma once

#include "ocl_api/entry/enqueue.h"

namespace heddle::ocl {

// Memory that the context did not allocate is the application's to vouch for.
bool StaysInAllocation(const Queue& queue, const void* pointer, size_t size);

cl_int EnqueuePointerCopy(Queue& queue, cl_command_type type, cl_bool is_blocking, void* to, const void* from,
                          size_t size, const EventParameters& events);

cl_int EnqueuePointerFill(Queue& queue, cl_command_type type, void* pointer, const void* pattern, size_t pattern_size,
                          size_t size, const EventParameters& events);

// For maps, migrations and advice. Allocations never move, so these only take their turn.
cl_int EnqueueInPlace(Queue& queue, cl_command_type type, const EventParameters& events, bool is_blocking = false);

}  // namespace heddle::ocl
