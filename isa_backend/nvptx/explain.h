#pragma once

#include "isa_backend/nvptx/layout.h"
#include "llvm/IR/Function.h"

namespace heddle::nvptx {

// Remarks on how a warp's accesses lie in memory. `kernel` is still the code of one work-item.
void Explain(llvm::Function& kernel, const Layout& layout);

}  // namespace heddle::nvptx
