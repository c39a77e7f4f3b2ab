#include "isa_backend/nvptx/unroll_loops.h"

#include <algorithm>
#include <bit>

#include "isa_backend/transforms/unroll.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace heddle::nvptx {
namespace {

// Unrolling an outer loop can bound an inner one.
constexpr int kRounds = 3;
// In instructions.
constexpr unsigned kKernelBudget = 3000;
constexpr unsigned kBudgetPerLoad = 32;

constexpr char kFoldCopies[] = "early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg";

unsigned Count(const llvm::Loop& loop, llvm::function_ref<bool(const llvm::Instruction&)> counts) {
  unsigned count = 0;
  for (const llvm::BasicBlock* block : loop.blocks()) count += llvm::count_if(*block, counts);
  return count;
}

unsigned Size(const llvm::Loop& loop) {
  return Count(loop, [](const llvm::Instruction&) { return true; });
}

// Visits inner loops first. `choose` gives the number of copies of the body.
bool Unroll(llvm::Function& kernel, transforms::PassRunner& passes,
            llvm::function_ref<unsigned(llvm::Loop&, llvm::ScalarEvolution&)> choose) {
  passes.Run(kernel, "loop-simplify,lcssa");
  llvm::FunctionAnalysisManager& analyses = passes.FreshAnalyses();
  auto& evolution = analyses.getResult<llvm::ScalarEvolutionAnalysis>(kernel);
  const auto outer_first = analyses.getResult<llvm::LoopAnalysis>(kernel).getLoopsInPreorder();
  unsigned kernel_size = kernel.getInstructionCount();
  bool changed = false;
  for (llvm::Loop* loop : llvm::reverse(outer_first)) {
    if (llvm::hasUnrollTransformation(loop) & llvm::TM_Disable) continue;
    const unsigned count = choose(*loop, evolution);
    const unsigned size = count * Size(*loop);
    if (count < 2 || kernel_size + size > kKernelBudget || !transforms::UnrollLoop(*loop, count, analyses)) continue;
    kernel_size += size;
    changed = true;
  }
  if (changed) passes.Run(kernel, kFoldCopies);
  return changed;
}

}  // namespace

void UnrollShortLoops(llvm::Function& kernel, unsigned budget, transforms::PassRunner& passes) {
  const auto choose = [&](llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
    // Copies of an inner loop gain only if their lengths depend on the outer one.
    const auto gains_nothing = [&](llvm::Loop* inner) {
      const llvm::SCEV* length = evolution.getBackedgeTakenCount(inner);
      return !llvm::isa<llvm::SCEVCouldNotCompute>(length) && evolution.isLoopInvariant(length, &loop);
    };
    const unsigned trips = evolution.getSmallConstantMaxTripCount(&loop);
    return trips <= budget / Size(loop) && llvm::none_of(loop.getSubLoops(), gains_nothing) ? trips : 0;
  };
  for (int round = 0; round < kRounds && Unroll(kernel, passes, choose);) ++round;
}

void UnrollLongLoops(llvm::Function& kernel, unsigned loads, transforms::PassRunner& passes) {
  Unroll(kernel, passes, [&](llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
    const auto is_convergent = [](const llvm::Instruction& instruction) {
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      return call && call->isConvergent();
    };
    if (!loop.isInnermost() || Count(loop, is_convergent) > 0) return 0U;
    const unsigned own_loads = Count(loop, [](const llvm::Instruction& one) { return llvm::isa<llvm::LoadInst>(one); });
    const unsigned count = std::min(loads / std::max(own_loads, 1U), loads * kBudgetPerLoad / Size(loop));
    const unsigned trips = evolution.getSmallConstantMaxTripCount(&loop);
    return std::bit_floor(trips == 0 ? count : std::min(count, trips));
  });
}

}  // namespace heddle::nvptx
