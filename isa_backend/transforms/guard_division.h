#pragma once

#include "llvm/IR/Function.h"

namespace heddle::transforms {

// Integer division by zero gives an unspecified value in OpenCL C, but lets LLVM assume anything. This divides by one
// instead.
void GuardDivision(llvm::Function& function);

}  // namespace heddle::transforms
