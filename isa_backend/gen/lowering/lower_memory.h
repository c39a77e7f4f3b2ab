#pragma once

#include "absl/status/status.h"
#include "isa_backend/gen/lowering/grid.h"
#include "isa_backend/gen/lowering/objects.h"
#include "isa_backend/transforms/pass_runner.h"

namespace heddle::gen::lowering {

// Gives each access through a generic pointer one copy for each kind of memory, chosen by the pointer's tag.
void DispatchGenericAccesses(llvm::Function& kernel);

// Turns loads, stores and atomics into native calls, merging neighbours. The flow must be canonical.
absl::Status LowerMemory(llvm::Function& kernel, const Grid& grid, const hw::Generation& generation, bool small_buffers,
                         Objects& objects, transforms::PassRunner& passes);

// Turns the loads from constant offsets of the argument block into Native::kArgument.
void ReadArguments(llvm::Function& kernel);

}  // namespace heddle::gen::lowering
