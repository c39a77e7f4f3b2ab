#pragma once

#include "isa_backend/transforms/pass_runner.h"
#include "llvm/IR/Function.h"

namespace heddle::transforms {

// Leaves two-way branches only, at most one return, no `unreachable`, and reducible, simplified loops in LCSSA form.
void CanonicaliseFlow(llvm::Function& function, PassRunner& passes);

}  // namespace heddle::transforms
