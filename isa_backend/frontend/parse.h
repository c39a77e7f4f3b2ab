#pragma once

#include <memory>
#include <string>

#include "isa_backend/abi/target_info.h"
#include "isa_backend/frontend/options.h"
#include "isa_backend/frontend/source.h"
#include "llvm/IR/Module.h"

namespace heddle::frontend {

// Compiles OpenCL C to unoptimised SPIR IR, in which builtins are undefined functions with mangled names and math
// options are fast-math flags. Appends diagnostics to `log`, and returns null on error.
std::unique_ptr<llvm::Module> ParseOpenClC(llvm::LLVMContext& context, const TargetInfo& target, const Source& source,
                                           const Options& options, std::string& log);

}  // namespace heddle::frontend
