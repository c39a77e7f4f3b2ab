#pragma once

#include "isa_backend/cpu/layout.h"
#include "isa_backend/transforms/pipeline.h"

namespace heddle::cpu {

// Unrolls the loops in which each work-item reads along a row of its own. What was a gather in each iteration becomes
// a run of adjacent loads in each lane, which the vectoriser transposes. Keeps the flow canonical.
void UnrollRowWalks(llvm::Function& kernel, const Layout& layout, const LaunchAssumptions& assumptions,
                    transforms::PassRunner& passes);

}  // namespace heddle::cpu
