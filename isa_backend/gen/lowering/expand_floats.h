#pragma once

#include "gpu_hw/generation.h"
#include "llvm/IR/Function.h"

namespace heddle::gen::lowering {

// Leaves only the floating-point operations and conversions that the hardware has. Most on halves go through floats.
// The result needs ExpandIntegerOperations.
void ExpandFloatOperations(llvm::Function& function, const hw::Generation& generation);

}  // namespace heddle::gen::lowering
