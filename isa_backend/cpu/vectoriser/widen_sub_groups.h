// The primitives by which lanes talk to each other. Each part is one sub-group.
#pragma once

#include "isa_backend/cpu/vectoriser/vector_builder.h"

namespace heddle::cpu {

void WidenShuffle(VectorBuilder& builder, llvm::CallInst& call);
void WidenBallot(VectorBuilder& builder, llvm::CallInst& call);

}  // namespace heddle::cpu
