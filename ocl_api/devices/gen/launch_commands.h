#pragma once

#include "ocl_api/devices/gen/launch_state.h"
#include "ocl_api/devices/gen/loaded_kernel.h"

namespace heddle::intel {

// Sets up the pipeline, runs the threads, and fills in the batch's Report. `scratch` may be null.
void EmitCommands(BatchWriter& out, const LoadedKernel& kernel, const Dispatch& dispatch, const Pinned* scratch,
                  bool is_timed);

}  // namespace heddle::intel
