#pragma once

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "llvm/IR/Module.h"

namespace heddle::spirv {

// Translates a SPIR-V module for OpenCL into the IR that ParseOpenClC gives: builtins are undefined functions with
// OpenCL C's mangled names. Specialisation constants take their defaults; Binary::Specialised changes those.
absl::StatusOr<std::unique_ptr<llvm::Module>> Read(llvm::LLVMContext& context, std::string_view bytes);

}  // namespace heddle::spirv
