#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "isa_backend/abi/target_info.h"
#include "llvm/IR/Module.h"

namespace heddle::nvptx {

// Retargets the module and returns its PTX, or the IR that the PTX would be made from.
absl::StatusOr<std::string> Emit(llvm::Module& module, const TargetInfo& target, bool as_llvm);

}  // namespace heddle::nvptx
