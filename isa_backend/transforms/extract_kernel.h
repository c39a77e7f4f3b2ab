#pragma once

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "llvm/IR/Module.h"

namespace heddle::transforms {

// Reads one kernel, and the functions that it can reach, from a program's bitcode. Other bodies are not parsed.
absl::StatusOr<std::unique_ptr<llvm::Module>> ExtractKernel(llvm::LLVMContext& context, std::string_view bitcode,
                                                            std::string_view kernel_name);

}  // namespace heddle::transforms
