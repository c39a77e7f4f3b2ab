#pragma once

#include "isa_backend/analysis/block_order.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace heddle::analysis {

// What follows for the control flow from branches on which the lanes may disagree.
class Divergence {
 public:
  explicit Divergence(const BlockOrder& order)
      : order_(order), branches_(order.size()), joins_(order.size()), regions_(order.size()) {}

  // Returns whether that is news.
  bool AddDivergentBranch(const llvm::BasicBlock* block);

  bool HasDivergentBranch(const llvm::BasicBlock* block) const { return branches_[order_.IndexOf(block)]; }
  // Lanes may enter the block by different edges, or in different iterations of a loop that they have left.
  bool IsJoin(const llvm::BasicBlock* block) const { return joins_[order_.IndexOf(block)]; }
  // Lanes may leave the loop at different times.
  bool IsDivergent(const llvm::Loop* loop) const { return loops_.contains(loop); }
  // All lanes run the block together, or none does.
  bool IsConvergent(const llvm::BasicBlock* block) const { return !regions_[order_.IndexOf(block)]; }

 private:
  const BlockOrder& order_;
  llvm::BitVector branches_;
  llvm::BitVector joins_;
  llvm::BitVector regions_;
  llvm::SmallPtrSet<const llvm::Loop*, 4> loops_;
};

}  // namespace heddle::analysis
