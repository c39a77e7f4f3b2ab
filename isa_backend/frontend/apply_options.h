#pragma once

#include "isa_backend/frontend/options.h"
#include "llvm/IR/Module.h"

namespace heddle::frontend {

// Marks the float divisions and square roots with the error that OpenCL allows them, unless the options forbid it.
void AllowStandardError(llvm::Module& module, const Options& options);

// Says whether the kernels of a module from SPIR-V may have non-uniform groups. Clang does this for source.
void MarkGroupUniformity(llvm::Module& module, const Options& options);

}  // namespace heddle::frontend
