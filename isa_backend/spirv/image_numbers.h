#pragma once

#include <cstdint>

namespace heddle::spirv {

// OpenCL's numbers for SPIR-V's first channel order and first channel type.
inline constexpr uint32_t kFirstChannelOrder = 0x10b0;
inline constexpr uint32_t kFirstChannelType = 0x10d0;

}  // namespace heddle::spirv
