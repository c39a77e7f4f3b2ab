// What a kernel does differently under Intel's own driver.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "llvm/IR/Module.h"

namespace heddle::gen::lowering {

// Has each printf write that driver's kind of record. Returns GenKernel::strings. The builtins must not be linked yet.
absl::StatusOr<std::string> TranslatePrintf(llvm::Module& module);

// Once the kernel is flattened. That driver puts arguments only in registers, so a struct that is indexed at run time
// keeps its private copy. The address of the strings comes with the arguments.
void AdaptArguments(llvm::Function& kernel);

}  // namespace heddle::gen::lowering
