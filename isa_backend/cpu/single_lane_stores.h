#pragma once

#include "llvm/IR/Function.h"

namespace heddle::cpu {

// Makes a scalar store of each masked store whose mask is one constant lane. LLVM 22 would do the same for AVX-512,
// but forgets a truncation before the store and writes too many bytes.
void ScalariseSingleLaneStores(llvm::Function& function);

}  // namespace heddle::cpu
