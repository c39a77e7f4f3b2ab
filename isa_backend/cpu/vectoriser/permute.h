// Moving elements between lanes.
#pragma once

#include "isa_backend/cpu/vectoriser/vector_builder.h"

namespace heddle::cpu {

// `rows` are the vectors that hold one record for each lane, back to back. Returns one vector for each field.
Values Deinterleave(VectorBuilder& builder, llvm::ArrayRef<llvm::Value*> rows);
// The reverse.
Values Interleave(VectorBuilder& builder, llvm::ArrayRef<llvm::Value*> fields);

// Element i of the result is table[indices[i] % size]. Both are vectors of 32-bit integers, and the size is a power of
// two.
llvm::Value* Permute(VectorBuilder& builder, llvm::Value* table, llvm::Value* indices);

// Cuts a vector into pieces of `length` elements.
Values Split(VectorBuilder& builder, llvm::Value* vector, unsigned length);
// The reverse.
llvm::Value* Join(VectorBuilder& builder, llvm::ArrayRef<llvm::Value*> pieces);

}  // namespace heddle::cpu
