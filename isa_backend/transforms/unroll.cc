#include "isa_backend/transforms/unroll.h"

#include "isa_backend/ir/primitives.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

namespace heddle::transforms {
namespace {

// In instructions after unrolling. Compile time grows with them.
constexpr unsigned kTinyLoopBudget = 200;
constexpr unsigned kRequestedBudget = 4000;
constexpr unsigned kPrivateArrayBudget = 8000;  // The 80 rounds of a hash function.
constexpr unsigned kKernelBudget = 60000;
// Larger arrays would be spilled again.
constexpr uint64_t kMaxRegisterArrayBytes = 1024;

bool IndexesSmallPrivateArray(const llvm::Instruction& instruction, const llvm::Loop& loop,
                              llvm::ScalarEvolution& evolution) {
  const auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
  if (!address || loop.hasLoopInvariantOperands(address)) return false;
  const auto* array = llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(address));
  if (!array || array->getAllocationSize(array->getDataLayout())->getFixedValue() > kMaxRegisterArrayBytes)
    return false;
  // An index that comes from memory stays unknown however far the loop is unrolled.
  return !llvm::SCEVExprContains(evolution.getSCEV(const_cast<llvm::GetElementPtrInst*>(address)),
                                 [](const llvm::SCEV* term) {
                                   const auto* leaf = llvm::dyn_cast<llvm::SCEVUnknown>(term);
                                   return leaf && llvm::isa<llvm::LoadInst>(leaf->getValue());
                                 });
}

unsigned Budget(const llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  const llvm::TransformationMode request = llvm::hasUnrollTransformation(&loop);
  if (request & llvm::TM_Disable) return 0;
  bool has_barrier = false;
  for (const llvm::BasicBlock* block : loop.blocks()) {
    for (const llvm::Instruction& instruction : *block) {
      if (IndexesSmallPrivateArray(instruction, loop, evolution)) return kPrivateArrayBudget;
      has_barrier |= ir::CalledPrimitive(instruction) == ir::Primitive::kBarrier;
    }
  }
  if (request == llvm::TM_ForcedByUser) return kRequestedBudget;
  return has_barrier ? 0 : kTinyLoopBudget;
}

uint64_t Size(const llvm::Loop& loop) {
  uint64_t size = 0;
  for (const llvm::BasicBlock* block : loop.blocks()) size += block->size();
  return size;
}

}  // namespace

bool UnrollConstantLoops(llvm::Function& function, PassRunner& passes) {
  passes.Run(function, "loop-simplify,lcssa");
  llvm::FunctionAnalysisManager& analyses = passes.FreshAnalyses();
  auto& evolution = analyses.getResult<llvm::ScalarEvolutionAnalysis>(function);
  uint64_t kernel_size = function.getInstructionCount();
  bool changed = false;
  const auto outer_first = analyses.getResult<llvm::LoopAnalysis>(function).getLoopsInPreorder();
  for (llvm::Loop* loop : llvm::reverse(outer_first)) {
    const unsigned trips = evolution.getSmallConstantTripCount(loop);
    const uint64_t size = Size(*loop) * trips;
    if (trips == 0 || kernel_size + size > kKernelBudget || size > Budget(*loop, evolution)) continue;
    if (!UnrollLoop(*loop, trips, analyses)) continue;
    kernel_size += size;
    changed = true;
  }
  return changed;
}

bool UnrollLoop(llvm::Loop& loop, unsigned count, llvm::FunctionAnalysisManager& analyses) {
  llvm::Function& function = *loop.getHeader()->getParent();
  auto& evolution = analyses.getResult<llvm::ScalarEvolutionAnalysis>(function);
  const llvm::UnrollLoopOptions options = {
      .Count = count,
      .Runtime = evolution.getSmallConstantTripMultiple(&loop) % count != 0,
      .AllowExpensiveTripCount = true,
  };
  llvm::OptimizationRemarkEmitter remarks(&function, nullptr);
  return llvm::UnrollLoop(&loop, options, &analyses.getResult<llvm::LoopAnalysis>(function), &evolution,
                          &analyses.getResult<llvm::DominatorTreeAnalysis>(function),
                          &analyses.getResult<llvm::AssumptionAnalysis>(function),
                          &analyses.getResult<llvm::TargetIRAnalysis>(function), &remarks,
                          /*PreserveLCSSA=*/true) != llvm::LoopUnrollResult::Unmodified;
}

}  // namespace heddle::transforms
