#pragma once

#include "isa_backend/nvptx/layout.h"
#include "isa_backend/transforms/pass_runner.h"
#include "llvm/IR/Function.h"

namespace heddle::nvptx {

// Lowers barriers, shuffles and ballots. A sub-group is an aligned run of a warp's threads.
void LowerCooperation(llvm::Function& kernel, const Layout& layout, unsigned sub_group_size,
                      transforms::PassRunner& passes);

}  // namespace heddle::nvptx
