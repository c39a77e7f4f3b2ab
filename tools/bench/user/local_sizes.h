#pragma once

#include <vector>

#include "tools/bench/user/kernel_argument.h"

namespace heddle::bench {

// The local sizes worth trying for a global size. Each divides it.
std::vector<Extent> LikelyLocalSizes(const Extent& global_size);

}  // namespace heddle::bench
