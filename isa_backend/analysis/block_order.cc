#include "isa_backend/analysis/block_order.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"

namespace heddle::analysis {

BlockOrder::BlockOrder(llvm::Function& function) : dominators_(function), loops_(dominators_) {
  NumberNodes(function);
  ConnectNodes();
}

// A preorder walk of the dominator tree, in which a block that leaves a loop is moved behind the loop's continuation.
void BlockOrder::NumberNodes(llvm::Function& function) {
  llvm::DenseMap<llvm::BasicBlock*, llvm::SmallVector<llvm::BasicBlock*, 2>> children;
  llvm::DenseMap<llvm::Loop*, llvm::SmallVector<llvm::BasicBlock*, 2>> after_loop;
  std::vector<Node> stack;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function)) {
    if (block->isEntryBlock()) continue;
    if (llvm::succ_empty(block)) {
      stack.push_back({.block = block});  // Last of all, even after an endless loop.
      continue;
    }
    llvm::BasicBlock* parent = dominators_[block]->getIDom()->getBlock();
    llvm::Loop* outermost_left = nullptr;
    for (llvm::Loop* loop = loops_.getLoopFor(parent); loop && !loop->contains(block); loop = loop->getParentLoop()) {
      outermost_left = loop;
    }
    (outermost_left ? after_loop[outermost_left] : children[parent]).push_back(block);
  }

  stack.push_back({.block = &function.getEntryBlock()});
  const auto push_in_order = [&](llvm::ArrayRef<llvm::BasicBlock*> blocks) {
    for (llvm::BasicBlock* block : llvm::reverse(blocks)) stack.push_back({block, loops_.getLoopFor(block)});
  };
  while (!stack.empty()) {
    const Node node = stack.back();
    stack.pop_back();
    if (node.block) {
      block_indices_[node.block] = nodes_.size();
      if (loops_.isLoopHeader(node.block)) stack.push_back({.loop = node.loop});
      push_in_order(children[node.block]);
    } else {
      continuations_[node.loop] = nodes_.size();
      push_in_order(after_loop[node.loop]);
    }
    nodes_.push_back(node);
  }
}

void BlockOrder::ConnectNodes() {
  for (Node& node : nodes_) {
    if (!node.block) {
      llvm::SmallVector<llvm::BasicBlock*> exits;
      node.loop->getUniqueExitBlocks(exits);
      for (const llvm::BasicBlock* exit : exits) node.successors.push_back(IndexOf(exit));
      continue;
    }
    for (const llvm::BasicBlock* successor : llvm::successors(node.block)) {
      const bool is_back_edge = IndexOf(successor) <= IndexOf(node.block);
      node.successors.push_back(is_back_edge ? ContinuationOf(loops_.getLoopFor(successor)) : IndexOf(successor));
    }
  }
}

}  // namespace heddle::analysis
