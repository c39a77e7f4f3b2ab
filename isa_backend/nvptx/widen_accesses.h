#pragma once

#include "isa_backend/abi/kernel_code.h"
#include "isa_backend/transforms/pass_runner.h"
#include "llvm/IR/Function.h"

namespace heddle::nvptx {

// Joins neighbouring loads, and neighbouring stores, into aligned ones of up to 16 bytes.
void WidenAccesses(llvm::Function& kernel, transforms::PassRunner& passes, const LaunchAssumptions& assumptions);

}  // namespace heddle::nvptx
