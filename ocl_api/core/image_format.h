#pragma once

#include <CL/cl.h>

#include <cstddef>
#include <optional>
#include <vector>

#include "isa_backend/abi/image.h"

namespace heddle::ocl {

// Whether OpenCL has such a format, supported or not.
bool IsValidFormat(const cl_image_format& format);

// Empty if the format is not supported. Those that are suit every access.
std::optional<TexelFormat> FindTexelFormat(const cl_image_format& format, cl_mem_object_type image_type);
std::vector<cl_image_format> SupportedFormats(cl_mem_object_type image_type);

// The texel that write_image would store. `colour` is four floats, ints or uints, whichever suit the format. Only
// those that the texel holds are read, since a depth comes as one float.
std::vector<std::byte> EncodeTexel(const TexelFormat& format, const void* colour);

}  // namespace heddle::ocl
