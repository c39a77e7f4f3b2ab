#pragma once

#include <span>

#include "isa_backend/spirv/translation.h"

namespace heddle::spirv {

// Adds the kernel that an OpEntryPoint names, with the attributes of its execution modes. It only calls the function,
// which others may call too.
void AddKernel(Translation& t, const Instruction& entry_point, std::span<const Instruction> modes);

}  // namespace heddle::spirv
