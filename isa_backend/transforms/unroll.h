#pragma once

#include "isa_backend/transforms/pass_runner.h"
#include "llvm/Analysis/LoopInfo.h"

namespace heddle::transforms {

// Unrolls loops of constant length completely where that frees private arrays from memory, where the source asks for
// it, or where the loop is tiny. Returns whether there were any.
bool UnrollConstantLoops(llvm::Function& function, PassRunner& passes);

// Repeats the body `count` times, with a second loop for the remainder if one is needed. Returns whether it could.
// `loop` must be simplified, in LCSSA form, and from `analyses`.
bool UnrollLoop(llvm::Loop& loop, unsigned count, llvm::FunctionAnalysisManager& analyses);

}  // namespace heddle::transforms
