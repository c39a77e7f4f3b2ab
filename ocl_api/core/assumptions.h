// The ladder of what a kernel's variants may assume, from one launch's exact facts down.
#pragma once

#include <span>

#include "isa_backend/abi/kernel_abi.h"
#include "isa_backend/abi/kernel_code.h"
#include "ocl_api/core/byte_range.h"

namespace heddle::ocl {

// All that is true of a launch's grid and buffers. `buffers` are device addresses, and get sorted.
LaunchAssumptions ShapeOf(const KernelAbi& abi, const LaunchHeader& header, std::span<ByteRange> buffers);

// What other launches of the same kernel are likely to share with this one.
LaunchAssumptions TypicalOf(const LaunchAssumptions& shape);

// Nothing about sizes or formats, so that a few variants cover every launch.
LaunchAssumptions FlagsOf(const LaunchAssumptions& shape);

// Whether all that `assumed` takes for granted follows from `facts`.
bool Holds(const LaunchAssumptions& assumed, const LaunchAssumptions& facts);

}  // namespace heddle::ocl
