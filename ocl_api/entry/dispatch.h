#pragma once

#include <CL/cl_icd.h>

#include "ocl_api/core/platform.h"

namespace heddle::ocl {

// Creates the platform and fills in the dispatch table. Call it once.
const cl_icd_dispatch& StartRuntime(Platform::DeviceFinder find_devices);

}  // namespace heddle::ocl
