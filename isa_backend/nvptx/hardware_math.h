// The GPU's approximate instructions, where they are within OpenCL's limits.
#pragma once

#include "llvm/IR/Module.h"

namespace heddle::nvptx {

// Uses them wherever the front end allows an error. This has to precede specialisation, so that no variant computes
// exactly what another approximates.
void UseApproximations(llvm::Module& module);

// Drops their care for subnormal operands where there can be none, and keeps the assembler from folding them.
void FinishApproximations(llvm::Function& kernel);

}  // namespace heddle::nvptx
