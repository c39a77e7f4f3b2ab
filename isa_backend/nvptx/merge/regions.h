#pragma once

#include <optional>
#include <vector>

#include "isa_backend/analysis/shape_analysis.h"
#include "llvm/ADT/SetVector.h"

namespace heddle::nvptx {

using Blocks = llvm::SmallSetVector<llvm::BasicBlock*, 8>;

// A part of the flow that is entered only by the branch at the end of `before`, and left only for `after`. Neither of
// the two belongs to it.
struct Region {
  llvm::BasicBlock* before = nullptr;
  llvm::BasicBlock* after = nullptr;
  Blocks blocks;
};

// Disjoint regions, in flow order, that hold every branch on which a thread's work-items may disagree. Nothing if
// there are no such regions, as for a loop that never ends.
std::optional<std::vector<Region>> FindDivergentRegions(llvm::Function& kernel, const analysis::BlockOrder& order,
                                                        const analysis::Divergence& divergence);

// The blocks that can be reached from `starts` without entering `end`.
Blocks BlocksUpTo(llvm::ArrayRef<llvm::BasicBlock*> starts, const llvm::BasicBlock* end);

// The shapes of values over the work-items of one thread. Dimension 0 is the lanes and dimension 1 the parts.
analysis::ShapeAnalysis ShapesWithinThread(const analysis::BlockOrder& order, const analysis::LockStep& items);

}  // namespace heddle::nvptx
