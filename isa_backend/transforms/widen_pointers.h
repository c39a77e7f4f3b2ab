#pragma once

#include "absl/status/status.h"
#include "isa_backend/abi/kernel_abi.h"
#include "llvm/IR/Module.h"

namespace heddle::transforms {

// If a module from ExtractKernel has 32-bit pointers, makes it one with 64-bit pointers that behaves the same. See
// ir/pointer_width.h. The target's casts between address spaces must leave an address as it is.
absl::Status WidenPointers(llvm::Module& module, const KernelAbi& abi);

}  // namespace heddle::transforms
