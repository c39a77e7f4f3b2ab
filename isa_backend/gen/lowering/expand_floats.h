#pragma once

#include "llvm/IR/Function.h"

namespace heddle::gen::lowering {

// Leaves only the floating-point operations and conversions that the hardware has. Halves are computed with as floats.
// The result needs ExpandIntegerOperations.
void ExpandFloatOperations(llvm::Function& function);

}  // namespace heddle::gen::lowering
