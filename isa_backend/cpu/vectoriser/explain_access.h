#pragma once

#include "isa_backend/analysis/access_groups.h"
#include "isa_backend/cpu/vectoriser/record_access.h"

namespace heddle::cpu {

// Remarks on how the accesses of a group are widened. `access` is one of its parts.
void ExplainGroup(const analysis::AccessGroup& group, const RecordAccess& access);
// The same for an access that is in no group.
void ExplainAccess(const VectorBuilder& builder, const llvm::Instruction& access);

}  // namespace heddle::cpu
