#pragma once

#include "isa_backend/abi/kernel_abi.h"
#include "isa_backend/abi/kernel_code.h"
#include "isa_backend/abi/target_info.h"
#include "llvm/IR/Function.h"

namespace heddle::transforms {

// Turns the ids and sizes that the assumptions fix into constants, and tells the optimiser the range of the others.
void Specialise(llvm::Function& function, const TargetInfo& target, const KernelAbi& abi,
                const LaunchAssumptions& assumptions);

}  // namespace heddle::transforms
