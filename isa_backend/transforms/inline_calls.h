#pragma once

#include "absl/status/status.h"
#include "llvm/IR/Function.h"

namespace heddle::transforms {

// Inlines until `function` calls nothing but declarations and what `is_kept` picks. OpenCL C has no recursion.
absl::Status InlineCalls(llvm::Function& function, llvm::function_ref<bool(const llvm::Function&)> is_kept = nullptr);

}  // namespace heddle::transforms
