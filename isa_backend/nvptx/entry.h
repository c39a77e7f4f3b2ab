#pragma once

#include "isa_backend/nvptx/layout.h"
#include "isa_backend/transforms/pipeline.h"

namespace heddle::nvptx {

// Moves the kernel's body into an entry that follows abi/cuda_entry.h, and lowers the primitives that are left.
llvm::Function& BuildEntry(llvm::Function& kernel, const Layout& layout, const transforms::KernelRequest& request);

}  // namespace heddle::nvptx
