#pragma once

#include <vector>

#include "isa_backend/nvptx/layout.h"
#include "isa_backend/transforms/pass_runner.h"
#include "llvm/IR/Instructions.h"

namespace heddle::nvptx {

// A branch that is to take its first edge if `condition` holds for all of a thread's work-items. Until they are merged
// it tests a constant.
struct Guard {
  llvm::BranchInst* branch;
  llvm::Instruction* condition;
};

// Kernels test their ids against bounds, and nearly always all the work-items of a thread pass. This gives each such
// test a second copy of the code behind it, which they enter together.
std::vector<Guard> AddPathsPastGuards(llvm::Function& kernel, const Items& items, transforms::PassRunner& passes);

// Whether `value` follows from ids and values that a thread's work-items share, by a little arithmetic.
bool FollowsFromIds(llvm::Value* value, llvm::function_ref<bool(llvm::Value*)> is_shared);

}  // namespace heddle::nvptx
