// printf under Intel's own driver.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "llvm/IR/Module.h"

namespace heddle::gen::lowering {

// Has each printf write that driver's kind of record. Returns GenKernel::strings. The builtins must not be linked yet.
absl::StatusOr<std::string> TranslatePrintf(llvm::Module& module);

}  // namespace heddle::gen::lowering
