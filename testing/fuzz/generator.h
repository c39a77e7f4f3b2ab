#pragma once

#include <cstdint>

#include "testing/fuzz/reference.h"

namespace heddle::fuzz {

// A legal kernel without races: divergent and irreducible flow, barriers, sub-group operations, private arrays,
// atomics, and the index patterns of real kernels. The seed decides all of it.
RandomKernel GenerateKernel(uint64_t seed);

}  // namespace heddle::fuzz
