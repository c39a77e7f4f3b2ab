#pragma once

#include <string>

#include "llvm/IR/Function.h"

namespace heddle::frontend {

// The attribute that holds "file:line:column" on each function that the source declares.
inline constexpr char kLocationAttribute[] = "heddle-location";

// A clang-style diagnostic about `function`, with no newline.
inline std::string ErrorAt(const llvm::Function& function, const std::string& message) {
  const llvm::StringRef location = function.getFnAttribute(kLocationAttribute).getValueAsString();
  return (location + (location.empty() ? "error: " : ": error: ") + message).str();
}

}  // namespace heddle::frontend
