#pragma once

#include "absl/status/status.h"
#include "llvm/IR/Function.h"

namespace heddle::transforms {

// Checks the IR after a stage, and first prints it to standard error if asked. Invalid IR would make LLVM end the host
// process, so back ends always do this.
absl::Status Validate(const llvm::Function& function, llvm::StringRef stage, bool print);

}  // namespace heddle::transforms
