// Tells LLVM what OpenCL's memory model allows and demands on this GPU.
#pragma once

#include "llvm/IR/Function.h"

namespace heddle::nvptx {

// Marks loads from memory that no work-item writes. They may pass stores and barriers, and use the read-only cache.
void MarkReadOnlyLoads(llvm::Function& kernel, bool disjoint_buffers);

// Limits atomics and fences to the GPU, since no memory is shared with the host while a kernel runs, and spells out the
// order of read-modify-write operations as fences.
void ScopeAtomics(llvm::Function& kernel);

}  // namespace heddle::nvptx
