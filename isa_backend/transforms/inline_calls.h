#pragma once

#include "absl/status/status.h"
#include "llvm/IR/Function.h"

namespace heddle::transforms {

// Inlines until `function` calls nothing but declarations. OpenCL C has no recursion.
absl::Status InlineCalls(llvm::Function& function);

}  // namespace heddle::transforms
