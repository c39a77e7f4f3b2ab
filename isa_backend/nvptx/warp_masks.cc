#include "isa_backend/nvptx/warp_masks.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

namespace heddle::nvptx {
namespace {

using llvm::BasicBlock;

// An earlier block all of whose threads come to this one, each time, or null.
const BasicBlock* EarlierTwin(const BasicBlock* block, const analysis::BlockOrder& order,
                              const llvm::PostDominatorTree& post_dominators) {
  const llvm::Loop* loop = order.loops().getLoopFor(block);
  const llvm::DomTreeNode* earlier = order.dominators()[block]->getIDom();
  while (earlier && order.loops().getLoopFor(earlier->getBlock()) != loop) earlier = earlier->getIDom();
  if (!earlier || !post_dominators.dominates(block, earlier->getBlock())) return nullptr;
  if (!loop) return earlier->getBlock();
  // They also have to come in the same iteration.
  llvm::df_iterator_default_set<const BasicBlock*> barred;
  barred.insert(block);
  const BasicBlock* twin = earlier->getBlock();
  return llvm::is_contained(llvm::depth_first_ext(twin, barred), loop->getLoopLatch()) ? nullptr : twin;
}

// The threads that take the same edge out of the block as this one.
llvm::Value* Companions(BasicBlock& block, llvm::Value* mask) {
  auto* branch = llvm::cast<llvm::BranchInst>(block.getTerminator());
  llvm::IRBuilder<> builder(branch);
  llvm::Value* taken = builder.CreateIntrinsic(llvm::Intrinsic::nvvm_vote_ballot_sync, {mask, branch->getCondition()});
  return builder.CreateSelect(branch->getCondition(), taken, builder.CreateXor(mask, taken));
}

}  // namespace

llvm::DenseMap<const BasicBlock*, llvm::Value*> TrackWarpMasks(llvm::Function& kernel,
                                                               const analysis::BlockOrder& order,
                                                               const analysis::Divergence& divergence) {
  const llvm::PostDominatorTree post_dominators(kernel);
  // Threads that do not exist count as having exited, and nothing waits for those.
  llvm::Constant* everyone = llvm::Constant::getAllOnesValue(llvm::Type::getInt32Ty(kernel.getContext()));
  llvm::DenseMap<const BasicBlock*, llvm::Value*> masks;
  llvm::DenseMap<const BasicBlock*, llvm::Value*> masks_after;
  llvm::SmallVector<llvm::PHINode*> phis;
  for (const analysis::BlockOrder::Node& node : order) {
    if (!node.block) continue;
    llvm::Value* mask = everyone;
    if (!divergence.IsConvergent(node.block)) {
      mask = masks.lookup(EarlierTwin(node.block, order, post_dominators));
      if (!mask) mask = phis.emplace_back(llvm::PHINode::Create(everyone->getType(), 2, "", node.block->begin()));
    }
    masks[node.block] = mask;
    masks_after[node.block] = divergence.HasDivergentBranch(node.block) ? Companions(*node.block, mask) : mask;
  }
  for (llvm::PHINode* phi : phis) {
    for (BasicBlock* from : llvm::predecessors(phi->getParent())) phi->addIncoming(masks_after.at(from), from);
  }
  return masks;
}

}  // namespace heddle::nvptx
