#pragma once

#include "isa_backend/transforms/pipeline.h"
#include "llvm/IR/Function.h"

namespace heddle::cpu {

// Where work-groups would leave lanes empty and their work-items do not cooperate, derives local and group ids from the
// global id, so that a vector can span groups. A group of one cooperates with nobody: its local variables become
// private. Returns whether anything changed.
bool DissolveSmallGroups(llvm::Function& kernel, const transforms::KernelRequest& request);

}  // namespace heddle::cpu
