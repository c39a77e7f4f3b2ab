#pragma once

#include "isa_backend/spirv/translation.h"

namespace heddle::spirv {

// Gives each function that uses a variable such as GlobalInvocationId a private one, filled by the work-item functions.
void ReplaceBuiltinVariable(Translation& t, llvm::GlobalVariable& variable, spv::BuiltIn builtin);

}  // namespace heddle::spirv
