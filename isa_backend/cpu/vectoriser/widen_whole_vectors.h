// What sets values of vector type apart: their elements are taken apart and put together within each lane, and are
// loaded and stored without a transpose.
#pragma once

#include "isa_backend/cpu/vectoriser/vector_builder.h"

namespace heddle::cpu {

// Null unless the instruction extracts, inserts or shuffles elements.
llvm::Value* MoveElements(VectorBuilder& builder, llvm::Instruction& instruction, unsigned part);

// A plain load or store of a vector type.
void WidenVectorAccess(VectorBuilder& builder, llvm::Instruction& access, bool small_buffers);

}  // namespace heddle::cpu
