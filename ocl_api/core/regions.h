#pragma once

#include <vector>

#include "isa_backend/abi/implicit_arguments.h"
#include "isa_backend/abi/kernel_abi.h"

namespace heddle::ocl {

// A part of a range in which all groups have one size.
struct LaunchRegion {
  LaunchHeader header;
  WholeRange range;
};

// Whether the local size divides the global size.
bool IsUniform(const LaunchHeader& range);

// Up to eight, none of them empty. The first has the largest groups.
std::vector<LaunchRegion> SplitIntoRegions(const LaunchHeader& range);

}  // namespace heddle::ocl
