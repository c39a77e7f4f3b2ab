#pragma once

#include "isa_backend/transforms/pass_runner.h"
#include "llvm/IR/Function.h"

namespace heddle::nvptx {

// Unrolls loops completely where their length has a bound that keeps each within `budget` instructions.
void UnrollShortLoops(llvm::Function& kernel, unsigned budget, transforms::PassRunner& passes);

// Repeats the body of each innermost loop until it has about `loads` loads, so that their latencies overlap.
void UnrollLongLoops(llvm::Function& kernel, unsigned loads, transforms::PassRunner& passes);

}  // namespace heddle::nvptx
