#pragma once

#include <optional>
#include <vector>

#include "isa_backend/analysis/block_order.h"
#include "isa_backend/analysis/divergence.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace heddle::cpu {

// How lanes that run in lock step pass through one node of the block order.
struct LinearNode {
  // The node whose mask this one has. If that is itself, the edges into it collect the mask.
  unsigned mask_source = 0;
  // Where to go when no lane is here. Without it, either some lane is, or the block does no harm with none.
  std::optional<unsigned> skip_to;
  // Where to go next: one for each edge of a uniform branch, else a single one, or none at the return.
  // A continuation goes there once no lane wants another iteration.
  llvm::SmallVector<unsigned, 2> next;
};

// Plans the flow so that each lane meets its own blocks in order, while uniform branches stay branches. Continuations
// of uniform loops are not visited. `must_have_lanes` tells which blocks are unsafe or too slow with an empty mask.
std::vector<LinearNode> LineariseFlow(const analysis::BlockOrder& order, const analysis::Divergence& divergence,
                                      llvm::function_ref<bool(const llvm::BasicBlock&)> must_have_lanes);

}  // namespace heddle::cpu
