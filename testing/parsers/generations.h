#pragma once

#include "gpu_hw/generation.h"

namespace heddle {

// One of each encoding.
inline constexpr const hw::Generation* kFuzzedGenerations[] = {&hw::kGen7, &hw::kGen75, &hw::kGen8,   &hw::kGen8Lp,
                                                               &hw::kGen9, &hw::kGen11, &hw::kGen12Lp};

}  // namespace heddle
