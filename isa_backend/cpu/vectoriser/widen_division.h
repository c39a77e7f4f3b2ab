// Integer division and remainder that never trap, whatever inactive lanes hold.
#pragma once

#include "isa_backend/cpu/vectoriser/vector_builder.h"
#include "llvm/IR/InstrTypes.h"

namespace heddle::cpu {

llvm::Value* DivideBases(VectorBuilder& builder, llvm::BinaryOperator& division, unsigned part);
llvm::Value* DivideVectors(VectorBuilder& builder, llvm::BinaryOperator& division, unsigned part);

}  // namespace heddle::cpu
