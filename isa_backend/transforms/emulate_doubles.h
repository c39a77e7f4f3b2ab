#pragma once

#include "absl/status/status.h"
#include "isa_backend/abi/target_info.h"
#include "isa_backend/transforms/pass_runner.h"
#include "llvm/IR/Function.h"

namespace heddle::transforms {

// If the target emulates doubles, turns every one into an i64 and inlines bif_library/soft_double for the operations.
// The function has no vectors. It grows a hundredfold where it computes with doubles, so optimise it first.
absl::Status EmulateDoubles(llvm::Function& function, const TargetInfo& target, PassRunner& passes);

}  // namespace heddle::transforms
