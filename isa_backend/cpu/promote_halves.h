#pragma once

#include "llvm/IR/Function.h"

namespace heddle::cpu {

// Does on floats the operations on vectors of halves that LLVM would take apart, one element at a time. It must follow
// the last instcombine, which narrows them again.
void PromoteHalves(llvm::Function& function);

}  // namespace heddle::cpu
