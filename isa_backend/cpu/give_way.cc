#include "isa_backend/cpu/give_way.h"

#include "isa_backend/ir/primitives.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"

namespace heddle::cpu {
namespace {

using llvm::Instruction;

// Whether the loop ends as soon as a compare-and-swap with a fresh expectation succeeds, so that it waits for nobody.
bool OnlyRetries(const llvm::Loop& loop, const llvm::DominatorTree& dominators) {
  namespace match = llvm::PatternMatch;
  return llvm::any_of(loop.blocks(), [&](const llvm::BasicBlock* block) {
    llvm::Value* result = nullptr;
    llvm::BasicBlock* on_success = nullptr;
    llvm::BasicBlock* on_failure = nullptr;
    if (!match::match(block->getTerminator(),
                      match::m_Br(match::m_ExtractValue<1>(match::m_Value(result)), on_success, on_failure)))
      return false;
    const auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(result);
    return swap && !loop.isLoopInvariant(swap->getCompareOperand()) && !loop.contains(on_success) &&
           dominators.dominates(block, loop.getLoopLatch());
  });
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

// A loop inside it gives way for itself, but what that finds may decide this one's way too.
bool Polls(const llvm::Loop& loop, const llvm::LoopInfo& loops) {
  llvm::SmallSetVector<const Instruction*, 16> deciding;
  for (const llvm::BasicBlock* block : loop.blocks()) {
    if (loops.getLoopFor(block) == &loop || loop.isLoopExiting(block)) deciding.insert(block->getTerminator());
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
    if (OnlyRetries(*loop, dominators) || !Polls(*loop, loops)) continue;
    llvm::IRBuilder<> builder(loop->getHeader(), loop->getHeader()->getFirstInsertionPt());
    ir::CallPrimitive(builder, ir::Primitive::kBarrier, kGiveWay);
    gives_way = true;
  }
  return gives_way;
}

}  // namespace heddle::cpu
