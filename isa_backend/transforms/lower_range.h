#pragma once

#include "isa_backend/abi/kernel_abi.h"
#include "llvm/IR/Function.h"

namespace heddle::transforms {

// Until now the primitives have described the range that was enqueued. Afterwards they describe one launch with groups
// of one size, which is all that back ends know of: the whole range, or a region of it.
void LowerRange(llvm::Function& function, const KernelAbi& abi, bool is_region);

}  // namespace heddle::transforms
