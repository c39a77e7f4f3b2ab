#pragma once

#include "llvm/IR/Function.h"

namespace heddle::cpu {

// For processors without mask registers. LLVM passes a vector of i1 between blocks packed into one small register, and
// unpacks it at each use. This keeps such masks as 32-bit lanes, which comparisons produce and blends take.
// Instcombine would undo it.
void WidenMasks(llvm::Function& function);

}  // namespace heddle::cpu
