#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/GlobalVariable.h"

namespace heddle::ir {

// Hears that the pointer at `pointer_offset` points into `target`, and returns where in the block that starts.
using Relocate =
    llvm::function_ref<absl::StatusOr<uint64_t>(const llvm::GlobalVariable& target, uint64_t pointer_offset)>;

// Writes a variable's initial value at `offset` in a block of zeros, which grows as far as it must. Addresses are
// written as offsets in the block.
absl::Status WriteInitialValue(const llvm::GlobalVariable& variable, uint64_t offset, std::string& block,
                               Relocate relocate);

}  // namespace heddle::ir
