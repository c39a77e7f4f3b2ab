#pragma once

#include "llvm/IR/Function.h"

namespace heddle::gen::lowering {

// Leaves 64-bit atomics only as updates of global memory, which is where the hardware has them. Those in local memory
// take a lock. No pointer may be generic, and no later pass may move code out of the lock's loop.
void ExpandWideAtomics(llvm::Function& kernel);

}  // namespace heddle::gen::lowering
