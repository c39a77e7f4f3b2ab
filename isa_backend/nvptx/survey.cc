#include "isa_backend/nvptx/survey.h"

#include "isa_backend/ir/primitives.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"

namespace heddle::nvptx {
namespace {

bool MayPoll(const llvm::Instruction& instruction) {
  if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction))
    return update->getOperation() == llvm::AtomicRMWInst::Xchg;
  return instruction.isVolatile() || instruction.isAtomic();
}

}  // namespace

Survey SurveyKernel(const llvm::Function& kernel) {
  using enum ir::Primitive;
  llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> back_edges;
  llvm::FindFunctionBackedges(kernel, back_edges);
  Survey survey = {.has_loops = !back_edges.empty(), .instructions = kernel.getInstructionCount()};
  for (const llvm::Instruction& instruction : llvm::instructions(kernel)) {
    survey.synchronises_by_hand |= MayPoll(instruction);
    survey.has_private_arrays |= llvm::isa<llvm::AllocaInst>(instruction);
    if (const auto primitive = ir::CalledPrimitive(instruction)) {
      survey.shares_within_group |= llvm::is_contained({kLocalBuffer, kLocalMemory, kBarrier}, *primitive);
      survey.uses_sub_groups |=
          llvm::is_contained({kShuffle, kBallot, kSubGroupBarrier, kSubGroupId, kSubGroupLocalId}, *primitive);
    } else if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
      survey.has_assembly |= call->isInlineAsm();
    }
  }
  return survey;
}

}  // namespace heddle::nvptx
