#pragma once

#include <CL/cl.h>

#include <cstddef>
#include <optional>
#include <vector>

#include "isa_backend/abi/image.h"

namespace heddle::ocl {

// Whether OpenCL has such a format, supported or not.
bool IsValidFormat(const cl_image_format& format);

// Empty if the format is not supported. Those that are suit every type of image and every access.
std::optional<TexelFormat> FindTexelFormat(const cl_image_format& format);
std::vector<cl_image_format> SupportedFormats();

// The texel that write_image would store. `colour` is four floats, ints or uints, whichever suit the format.
std::vector<std::byte> EncodeTexel(const TexelFormat& format, const void* colour);

}  // namespace heddle::ocl
