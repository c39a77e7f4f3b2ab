#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "llvm/IR/Module.h"

namespace heddle::builtins {

// Replaces each call to printf in a whole program by code that appends a record to the printf buffer. Returns the
// strings that the records index; running it again returns the same. An error is a whole clang-style diagnostic.
absl::StatusOr<std::vector<std::string>> LowerPrintf(llvm::Module& module);

}  // namespace heddle::builtins
