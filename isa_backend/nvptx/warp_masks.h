#pragma once

#include "isa_backend/analysis/block_order.h"
#include "isa_backend/analysis/divergence.h"
#include "llvm/ADT/DenseMap.h"

namespace heddle::nvptx {

// For each block, an i32 with a bit for each thread of the warp that the source runs it together with.
//
// A GPU keeps a warp together only as far as it likes, so asking it which threads are active is not enough. Instead the
// threads vote at each branch on which they may disagree. In structured flow they then know whom to wait for where the
// paths meet.
llvm::DenseMap<const llvm::BasicBlock*, llvm::Value*> TrackWarpMasks(llvm::Function& kernel,
                                                                     const analysis::BlockOrder& order,
                                                                     const analysis::Divergence& divergence);

}  // namespace heddle::nvptx
