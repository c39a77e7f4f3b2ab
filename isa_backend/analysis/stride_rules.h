#pragma once

#include "isa_backend/analysis/shape.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/Instruction.h"

namespace heddle::analysis {

// The stride of an instruction that is a pure function of its operands.
Stride DeriveStride(const llvm::Instruction& instruction, llvm::ArrayRef<Shape> operands, Axis axis,
                    const LockStep& lock_step);

// What holds for a value that has one stride or the other.
Stride Meet(const Stride& a, const Stride& b);

}  // namespace heddle::analysis
