#include "isa_backend/transforms/canonicalise_flow.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace heddle::transforms {
namespace {

bool IsIrreducible(llvm::Function& function, PassRunner& passes) {
  const llvm::ReversePostOrderTraversal<const llvm::Function*> order(&function);
  return llvm::containsIrreducibleCFG<const llvm::BasicBlock*>(
      order, passes.FreshAnalyses().getResult<llvm::LoopAnalysis>(function));
}

}  // namespace

void CanonicaliseFlow(llvm::Function& function, PassRunner& passes) {
  passes.Run(function, "lower-switch");
  llvm::EliminateUnreachableBlocks(function);
  for (llvm::BasicBlock& block : function) {
    if (!llvm::isa<llvm::UnreachableInst>(block.getTerminator())) continue;
    block.getTerminator()->eraseFromParent();
    llvm::IRBuilder<>(&block).CreateRetVoid();
  }
  // fix-irreducible loses a phi's value where it redirects only one of a block's two edges into a cycle.
  if (IsIrreducible(function, passes)) passes.Run(function, "break-crit-edges,fix-irreducible");
  passes.Run(function, "mergereturn,loop-simplify,lcssa");
}

}  // namespace heddle::transforms
