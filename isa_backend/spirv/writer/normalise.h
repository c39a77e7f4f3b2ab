// LLVM's SPIR-V back end must guess a type for each pointer, and for some IR its guess gives an invalid or wrong
// module.
#pragma once

#include "absl/status/status.h"
#include "llvm/IR/Module.h"

namespace heddle::spirv {

// Rewrites the front end's IR into forms that it translates right. Fails for what SPIR-V cannot express.
absl::Status Normalise(llvm::Module& module);

}  // namespace heddle::spirv
