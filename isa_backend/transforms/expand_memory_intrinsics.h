#pragma once

#include "llvm/IR/Function.h"

namespace heddle::transforms {

// Turns memcpy, memmove and memset into loads and stores, and drops the intrinsics that only advise the optimiser.
void ExpandMemoryIntrinsics(llvm::Function& function);

}  // namespace heddle::transforms
