#pragma once

#include "llvm/IR/Module.h"

namespace heddle::transforms {

// Turns the branches of small, pure functions that are called from many places into selects. Inlining would copy their
// blocks thousands of times in a hash function, and several passes take time in the square of the number of blocks.
void FlattenHelpers(llvm::Module& module);

}  // namespace heddle::transforms
