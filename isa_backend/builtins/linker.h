#pragma once

#include <vector>

#include "absl/status/status.h"
#include "isa_backend/abi/target_info.h"
#include "llvm/IR/Module.h"

namespace heddle::builtins {

// The functions that `module` calls but that neither it, the library nor the target provides. Loads no library code.
std::vector<const llvm::Function*> UndefinedDeclarations(const llvm::Module& module, const TargetInfo& target);

// Replaces every call to a builtin by native operations or calls to internal, always-inline library functions, and so
// too every operation for which the target would need libm or a compiler runtime. Afterwards the only declarations
// are LLVM's intrinsics, the primitives, the operations of ir/opaque.h and the back end's own. LowerPrintf must have
// run.
absl::Status LinkBuiltins(llvm::Module& module, const TargetInfo& target);

// Likewise for just these calls, which a later stage has added.
absl::Status LinkCalls(llvm::Module& module, const TargetInfo& target, llvm::ArrayRef<llvm::Instruction*> calls);

}  // namespace heddle::builtins
