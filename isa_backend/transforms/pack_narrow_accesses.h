#pragma once

#include "isa_backend/transforms/pass_runner.h"
#include "llvm/IR/Function.h"

namespace heddle::transforms {

// Merges neighbouring 8- and 16-bit loads, or stores, that fill a 32-bit word. Vector hardware moves words best.
void PackNarrowAccesses(llvm::Function& function, PassRunner& passes, bool small_buffers);

}  // namespace heddle::transforms
