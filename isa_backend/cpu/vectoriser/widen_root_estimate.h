#pragma once

#include "isa_backend/cpu/vectoriser/vector_builder.h"

namespace heddle::cpu {

// Emits a call to a function for which builtins::IsRootEstimate holds. A scalar gets the same bits as each lane of a
// vector.
void WidenRootEstimate(VectorBuilder& builder, llvm::CallInst& call);

}  // namespace heddle::cpu
