#pragma once

#include "llvm/IR/Function.h"

namespace heddle::gen::lowering {

// Gives each member of a struct its own phi or select. ExpandIntegerOperations then removes the structs.
void SplitStructs(llvm::Function& function);

}  // namespace heddle::gen::lowering
