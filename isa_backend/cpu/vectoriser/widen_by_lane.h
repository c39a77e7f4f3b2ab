#pragma once

#include "isa_backend/cpu/vectoriser/vector_builder.h"

namespace heddle::cpu {

// Emits a memory access that each work-item must do on its own, in order: an atomic or volatile one, or one of a type
// that vectors lay out differently.
void WidenByLane(VectorBuilder& builder, llvm::Instruction& access, bool small_buffers);

}  // namespace heddle::cpu
