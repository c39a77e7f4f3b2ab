#pragma once

#include <vector>

#include "isa_backend/cpu/layout.h"
#include "isa_backend/cpu/private_memory.h"
#include "isa_backend/transforms/pass_runner.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Function.h"

namespace heddle::cpu {

// Where a vectorised kernel gives way to the other steps of its work-group.
struct Barriers {
  // For each barrier, the block that follows it. The one edge into that block is the barrier, and no value crosses it.
  std::vector<llvm::BasicBlock*> resumptions;
  // Those of them that follow a call to give way, and no real barrier.
  llvm::SmallPtrSet<const llvm::BasicBlock*, 2> after_giving_way;
  // All steps are known to reach the same barrier next, or all return.
  bool in_unison = true;
  // Variables for values that are the same in every step. A resumption reads a key, which must first be given the
  // contents of its value, the variable that steps write.
  llvm::MapVector<llvm::Value*, llvm::AllocaInst*> shared;
};

// Removes the barrier calls, and carries each value that is live at one in the cheapest way: recomputed, kept once for
// the group, or kept in the step's private memory.
Barriers SaveStateAtBarriers(llvm::Function& step, const Layout& layout, PrivateMemory& memory,
                             transforms::PassRunner& passes);

}  // namespace heddle::cpu
