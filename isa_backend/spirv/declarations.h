#pragma once

#include "isa_backend/spirv/translation.h"

namespace heddle::spirv {

// Defines a type, a constant or a variable outside functions. Returns false for any other instruction.
bool Declare(Translation& t, const Instruction& instruction);

// Gives a function or a variable the name and linkage of its LinkageAttributes, or makes it internal.
void ApplyLinkage(Translation& t, uint32_t id, llvm::GlobalObject& object);

// The alignment that a variable is decorated with, or else its type's.
llvm::Align AlignmentOf(Translation& t, uint32_t variable, llvm::Type* type);

}  // namespace heddle::spirv
