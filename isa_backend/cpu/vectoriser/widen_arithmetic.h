#pragma once

#include "absl/status/status.h"
#include "isa_backend/cpu/vectoriser/vector_builder.h"

namespace heddle::cpu {

// Emits an instruction that is a pure function of its operands. Fails for an intrinsic that has no vector form.
absl::Status WidenArithmetic(VectorBuilder& builder, llvm::Instruction& instruction);

// Emits a copy of the instruction on the bases of its operands.
llvm::Instruction* CloneOnBases(VectorBuilder& builder, llvm::Instruction& instruction, unsigned part);

}  // namespace heddle::cpu
