#pragma once

#include "isa_backend/gen/lowering/grid.h"
#include "isa_backend/transforms/pass_runner.h"

namespace heddle::gen::lowering {

// Regroups sums of dwords so that more of their work is scalar or shared. The flow must be canonical, and stays so.
void GatherUniformTerms(llvm::Function& kernel, const Grid& grid, const hw::Generation& generation,
                        transforms::PassRunner& passes);

}  // namespace heddle::gen::lowering
