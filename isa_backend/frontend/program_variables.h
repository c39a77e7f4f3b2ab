// Each variant of each kernel has its own copy of the constants that it uses. Writable variables cannot be copied, so
// they go into one block for the whole program, along with the constants whose addresses they may come to hold.
#pragma once

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "isa_backend/abi/program_binary.h"
#include "llvm/IR/Module.h"

namespace heddle::frontend {

// Lays out the block, and marks each of its variables with its offset.
absl::StatusOr<ProgramVariables> LayOutProgramVariables(llvm::Module& module);

// Empty for a variable that is not in the block.
std::optional<uint64_t> OffsetAmongProgramVariables(const llvm::GlobalVariable& variable);

}  // namespace heddle::frontend
