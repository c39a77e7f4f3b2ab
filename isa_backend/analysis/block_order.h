#pragma once

#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

namespace heddle::analysis {

// A function's flow as an acyclic graph whose nodes are numbered so that every edge goes forward, and so that a loop,
// or the blocks of a loop that one of them dominates, have consecutive numbers. Each loop ends in an extra node, its
// continuation: the back edge goes there, and it leads to the loop's exits.
//
// The function must be reducible, with simplified loops and no unreachable blocks.
class BlockOrder {
 public:
  struct Node {
    llvm::BasicBlock* block = nullptr;  // Null for a continuation.
    llvm::Loop* loop = nullptr;         // The innermost that holds the node.
    llvm::SmallVector<unsigned, 2> successors;
  };

  explicit BlockOrder(llvm::Function& function);

  unsigned size() const { return nodes_.size(); }
  const Node& operator[](unsigned index) const { return nodes_[index]; }
  auto begin() const { return nodes_.begin(); }
  auto end() const { return nodes_.end(); }

  unsigned IndexOf(const llvm::BasicBlock* block) const { return block_indices_.at(block); }
  unsigned ContinuationOf(const llvm::Loop* loop) const { return continuations_.at(loop); }

  const llvm::DominatorTree& dominators() const { return dominators_; }
  const llvm::LoopInfo& loops() const { return loops_; }

 private:
  void NumberNodes(llvm::Function& function);
  void ConnectNodes();

  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  std::vector<Node> nodes_;
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> block_indices_;
  llvm::DenseMap<const llvm::Loop*, unsigned> continuations_;
};

}  // namespace heddle::analysis
