#pragma once

#include "absl/status/statusor.h"
#include "llvm/IR/GlobalVariable.h"

namespace heddle::nvptx {

// A constant of the program, moved to global memory: a kernel's constant bank is too small for some.
struct Table {
  llvm::GlobalVariable* definition;  // Without an initialiser yet.
  llvm::GlobalVariable* symbol;      // What others should refer to.
  llvm::Constant* contents;          // Any addresses in them are still the old ones.
};

absl::StatusOr<Table> MoveTable(llvm::GlobalVariable& constant);

}  // namespace heddle::nvptx
