#pragma once

#include <memory>
#include <vector>

#include "ocl_api/hal/device.h"

namespace heddle::ocl {

// The devices that HEDDLE_DEVICES lists, in its order. Absent hardware is left out; a mistake in the environment is
// also explained on standard error.
std::vector<std::unique_ptr<hal::Device>> FindDevices();

}  // namespace heddle::ocl
