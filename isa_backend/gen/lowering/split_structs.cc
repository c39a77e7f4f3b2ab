#include "isa_backend/gen/lowering/split_structs.h"

#include "isa_backend/gen/lowering/rewrite.h"

namespace heddle::gen::lowering {

void SplitStructs(llvm::Function& function) {
  Rewrite(function, [](llvm::IRBuilderBase& builder, llvm::Instruction& choice) -> llvm::Value* {
    if (!choice.getType()->isStructTy() || !llvm::isa<llvm::PHINode, llvm::SelectInst, llvm::FreezeInst>(choice))
      return nullptr;
    const auto* phi = llvm::dyn_cast<llvm::PHINode>(&choice);
    if (phi) builder.SetInsertPoint(choice.getParent()->getFirstInsertionPt());
    llvm::Value* whole = llvm::PoisonValue::get(choice.getType());
    for (unsigned member = 0; member < choice.getType()->getStructNumElements(); ++member) {
      llvm::Instruction* part = choice.clone();
      part->mutateType(choice.getType()->getStructElementType(member));
      part->insertBefore(choice.getIterator());
      for (llvm::Use& operand : part->operands()) {
        if (operand->getType() != choice.getType()) continue;
        llvm::Instruction* place = phi ? phi->getIncomingBlock(operand.getOperandNo())->getTerminator() : part;
        operand = llvm::IRBuilder<>(place).CreateExtractValue(operand, member);
      }
      whole = builder.CreateInsertValue(whole, part, member);
    }
    return whole;
  });
}

}  // namespace heddle::gen::lowering
