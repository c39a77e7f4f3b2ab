#pragma once

#include <vector>

#include "ocl_api/core/platform.h"

namespace heddle::ocl {

// Fills `devices`, or returns CL_INVALID_DEVICE_TYPE or CL_DEVICE_NOT_FOUND.
cl_int FindDevicesOfType(cl_device_type type, std::vector<Device*>& devices);

}  // namespace heddle::ocl
