// What the platform and its devices say alike about themselves.
#pragma once

#include <CL/cl.h>

#include <string>

#include "platform/base/version.h"

namespace heddle::ocl {

inline constexpr char kProfile[] = "FULL_PROFILE";

inline constexpr cl_version kApiVersion = CL_MAKE_VERSION(3, 0, 0);

inline std::string ApiVersionText() { return std::string("OpenCL 3.0 Heddle ") + kVersion; }

}  // namespace heddle::ocl
