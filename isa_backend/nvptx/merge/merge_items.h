#pragma once

#include "absl/status/status.h"
#include "isa_backend/nvptx/layout.h"
#include "isa_backend/transforms/pass_runner.h"
#include "llvm/IR/Function.h"

namespace heddle::nvptx {

// Turns the code of one placed work-item into that of all the work-items of a thread. The kernel's Survey must allow
// that. Answers NotFound if they might disagree about reaching a barrier.
absl::Status MergeItems(llvm::Function& kernel, const Items& items, transforms::PassRunner& passes);

}  // namespace heddle::nvptx
