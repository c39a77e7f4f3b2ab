#pragma once

#include "isa_backend/transforms/pass_runner.h"

namespace heddle::cpu {

// Replaces a load by the value that its block has just stored there. LLVM misses those of an unrolled recurrence such
// as a[i] = f(a[i - 1]), whose indices are equal but spelled differently; they would keep the stores from merging.
void ForwardStores(llvm::Function& kernel, transforms::PassRunner& passes, bool small_buffers);

}  // namespace heddle::cpu
