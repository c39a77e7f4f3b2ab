#pragma once

#include "isa_backend/transforms/pass_runner.h"
#include "llvm/IR/Function.h"

namespace heddle::transforms {

// Splits every value of vector type into its elements. Back ends use their vector units across work-items instead.
void Scalarise(llvm::Function& function, PassRunner& passes);

bool InvolvesVectors(const llvm::Instruction& instruction);

}  // namespace heddle::transforms
