#include "isa_backend/gen/lowering/rewrite.h"

#include <vector>

#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace heddle::gen::lowering {

void Rewrite(llvm::Function& function,
             llvm::function_ref<llvm::Value*(llvm::IRBuilderBase&, llvm::Instruction&)> rule) {
  // Last to first: a rule that splits a block then moves only what has been done since the previous split.
  std::vector<llvm::WeakVH> pending;
  for (llvm::Instruction& instruction : llvm::instructions(function)) pending.emplace_back(&instruction);
  llvm::IRBuilder<llvm::ConstantFolder, llvm::IRBuilderCallbackInserter> builder(
      function.getContext(), llvm::ConstantFolder(),
      llvm::IRBuilderCallbackInserter([&](llvm::Instruction* created) { pending.emplace_back(created); }));
  while (!pending.empty()) {
    auto* instruction = llvm::cast_or_null<llvm::Instruction>(pending.back());
    pending.pop_back();
    if (!instruction) continue;
    builder.SetInsertPoint(instruction);
    if (llvm::Value* replacement = rule(builder, *instruction)) {
      instruction->replaceAllUsesWith(replacement);
      instruction->eraseFromParent();
    }
  }
}

void AddAlternative(llvm::IRBuilderBase& builder, llvm::Instruction& usual, llvm::Value* condition,
                    llvm::function_ref<llvm::Value*()> emit) {
  llvm::Instruction* yes = nullptr;
  llvm::Instruction* no = nullptr;
  llvm::SplitBlockAndInsertIfThenElse(condition, &usual, &yes, &no);
  builder.SetInsertPoint(yes);
  llvm::Value* result = emit();
  if (!usual.getType()->isVoidTy()) {
    llvm::PHINode* either = llvm::IRBuilder<>(&usual).CreatePHI(usual.getType(), 2);
    usual.replaceAllUsesWith(either);
    either->addIncoming(result, yes->getParent());
    either->addIncoming(&usual, no->getParent());
  }
  usual.moveBefore(no->getIterator());
}

llvm::Use* PointerOf(llvm::Instruction& instruction) {
  if (llvm::isa<llvm::StoreInst>(instruction)) return &instruction.getOperandUse(1);
  return llvm::isa<llvm::LoadInst, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)
             ? &instruction.getOperandUse(0)
             : nullptr;
}

}  // namespace heddle::gen::lowering
