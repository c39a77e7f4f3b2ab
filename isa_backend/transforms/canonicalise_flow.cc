#include "isa_backend/transforms/canonicalise_flow.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace heddle::transforms {

void CanonicaliseFlow(llvm::Function& function, PassRunner& passes) {
  passes.Run(function, "lower-switch");
  llvm::EliminateUnreachableBlocks(function);
  for (llvm::BasicBlock& block : function) {
    if (!llvm::isa<llvm::UnreachableInst>(block.getTerminator())) continue;
    block.getTerminator()->eraseFromParent();
    llvm::IRBuilder<>(&block).CreateRetVoid();
  }
  passes.Run(function, "mergereturn,fix-irreducible,loop-simplify,lcssa");
}

}  // namespace heddle::transforms
