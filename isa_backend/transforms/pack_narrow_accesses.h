#pragma once

#include "isa_backend/transforms/pass_runner.h"
#include "llvm/IR/Function.h"

namespace heddle::transforms {

// Merges neighbouring 8- and 16-bit loads, or stores, that fill a 32-bit word. Vector hardware moves words best.
// `is_wanted` may leave some alone.
void PackNarrowAccesses(llvm::Function& function, PassRunner& passes, bool small_buffers,
                        llvm::function_ref<bool(const llvm::Instruction&)> is_wanted = nullptr);

}  // namespace heddle::transforms
