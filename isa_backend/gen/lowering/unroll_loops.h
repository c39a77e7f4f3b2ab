#pragma once

#include "isa_backend/gen/lowering/grid.h"
#include "isa_backend/transforms/pass_runner.h"

namespace heddle::gen::lowering {

// Repeats the bodies of short inner loops that all lanes leave together, so that neighbouring loads share a message and
// several are in flight at once. Unrolls short loops around shuffles and barriers completely.
void UnrollSmallLoops(llvm::Function& kernel, const Grid& grid, const hw::Generation& generation,
                      transforms::PassRunner& passes);

}  // namespace heddle::gen::lowering
