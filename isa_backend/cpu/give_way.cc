#include "isa_backend/cpu/give_way.h"

#include "isa_backend/ir/primitives.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"

namespace heddle::cpu {
namespace {

using llvm::Instruction;

// It proposes a new value each time, and succeeds as soon as no other thread interferes.
bool IsRetry(const Instruction& instruction, const llvm::Loop& loop) {
  const auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction);
  return exchange && !loop.isLoopInvariant(exchange->getCompareOperand());
}

// Whether it can be repeated without changing what it finds, unlike taking a ticket.
bool MayPoll(const Instruction& instruction) {
  if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
    const bool counts =
        llvm::is_contained({llvm::AtomicRMWInst::Add, llvm::AtomicRMWInst::Sub}, update->getOperation());
    return !counts || llvm::PatternMatch::match(update->getValOperand(), llvm::PatternMatch::m_Zero());
  }
  return llvm::isa<llvm::LoadInst, llvm::AtomicCmpXchgInst>(instruction) &&
         (instruction.isAtomic() || instruction.isVolatile());
}

bool Polls(const llvm::Loop& loop) {
  llvm::SmallSetVector<const Instruction*, 16> deciding;
  for (const llvm::BasicBlock* block : loop.blocks()) {
    if (llvm::any_of(*block, [&](const Instruction& instruction) { return IsRetry(instruction, loop); })) return false;
    deciding.insert(block->getTerminator());
  }
  for (size_t next = 0; next < deciding.size(); ++next) {
    if (MayPoll(*deciding[next])) return true;
    for (const llvm::Value* operand : deciding[next]->operand_values()) {
      if (!loop.isLoopInvariant(operand)) deciding.insert(llvm::cast<Instruction>(operand));
    }
  }
  return false;
}

}  // namespace

bool GiveWayWhilePolling(llvm::Function& kernel) {
  const llvm::DominatorTree dominators(kernel);
  const llvm::LoopInfo loops(dominators);
  bool gives_way = false;
  for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
    if (!Polls(*loop)) continue;
    llvm::IRBuilder<> builder(loop->getHeader(), loop->getHeader()->getFirstInsertionPt());
    ir::CallPrimitive(builder, ir::Primitive::kBarrier, kGiveWay);
    gives_way = true;
  }
  return gives_way;
}

}  // namespace heddle::cpu
