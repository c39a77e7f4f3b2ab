// Remarks on a kernel as a whole, and on the code that LLVM makes of it.
#pragma once

#include "absl/status/status.h"
#include "isa_backend/cpu/layout.h"
#include "llvm/IR/Function.h"
#include "llvm/Target/TargetMachine.h"

namespace heddle::cpu {

// Runs the code generator on a copy of the module, to learn where it spills.
absl::Status Explain(const llvm::Function& entry, const Layout& layout, llvm::TargetMachine& machine);

}  // namespace heddle::cpu
