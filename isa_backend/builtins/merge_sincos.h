#pragma once

#include "llvm/IR/Module.h"

namespace heddle::builtins {

// Turns sin(x) and cos(x) of one value into a sincos, which does the work of one of them and gives the same results.
// Once they are inlined, their branches hide what they have in common.
void MergeSinAndCos(llvm::Module& module);

}  // namespace heddle::builtins
