#pragma once

#include "gpu_hw/generation.h"
#include "llvm/IR/Function.h"

namespace heddle::gen::lowering {

// Leaves division and intrinsics only on i32, and only those that the hardware has.
void ExpandIntegerOperations(llvm::Function& function, const hw::Generation& generation);

}  // namespace heddle::gen::lowering
