#pragma once

#include "absl/status/status.h"
#include "isa_backend/gen/lowering/bindings.h"
#include "isa_backend/gen/lowering/grid.h"
#include "isa_backend/gen/lowering/objects.h"
#include "isa_backend/transforms/pass_runner.h"

namespace heddle::gen::lowering {

// Turns loads, stores and atomics into native calls, merging neighbours. The flow must be canonical.
absl::Status LowerMemory(llvm::Function& kernel, const Grid& grid, const hw::Generation& generation, bool small_buffers,
                         const ConstantOffsets& constants, Bindings& bindings, transforms::PassRunner& passes);

}  // namespace heddle::gen::lowering
