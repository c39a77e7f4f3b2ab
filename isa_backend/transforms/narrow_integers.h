#pragma once

#include "llvm/IR/Function.h"

namespace heddle::transforms {

// Does 64-bit comparisons and conversions to floating point in 32 bits where the operands are known to fit. Ids are
// size_t, and wide lanes cost twice as much.
void NarrowIntegers(llvm::Function& function);

}  // namespace heddle::transforms
