#include "isa_backend/gen/lowering/unroll_loops.h"

#include "isa_backend/transforms/canonicalise_flow.h"
#include "isa_backend/transforms/unroll.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace heddle::gen::lowering {
namespace {

// A message takes four dwords for each lane.
constexpr unsigned kCopies = 4;
// In a longer body the loop's own instructions hardly count.
constexpr size_t kMaxBodyInstructions = 24;
// Of all copies together.
constexpr size_t kMaxCooperativeInstructions = 800;

bool IsConvergent(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call && call->isConvergent();
}

bool MayUnroll(const llvm::Loop& loop) { return !(llvm::hasUnrollTransformation(&loop) & llvm::TM_Disable); }

// With a known lane a shuffle is only a region, and the steps of a tree of barriers get constant addresses.
bool UnrollCooperativeLoops(llvm::Function& kernel, llvm::FunctionAnalysisManager& analyses) {
  bool changed = false;
  const auto loops = analyses.getResult<llvm::LoopAnalysis>(kernel).getLoopsInPreorder();
  for (llvm::Loop* loop : llvm::reverse(loops)) {
    size_t size = 0;
    bool cooperates = false;
    for (const llvm::BasicBlock* block : loop->blocks()) {
      size += block->size();
      cooperates |= llvm::any_of(*block, IsConvergent);
    }
    if (!cooperates || !loop->isInnermost() || !MayUnroll(*loop)) continue;
    const unsigned trips = analyses.getResult<llvm::ScalarEvolutionAnalysis>(kernel).getSmallConstantTripCount(loop);
    if (trips != 0 && size * trips <= kMaxCooperativeInstructions)
      changed |= transforms::UnrollLoop(*loop, trips, analyses);
  }
  return changed;
}

bool IsWorthUnrolling(const llvm::Loop& loop) {
  const llvm::BasicBlock& body = *loop.getHeader();
  return loop.getNumBlocks() == 1 && body.size() <= kMaxBodyInstructions && MayUnroll(loop) &&
         llvm::any_of(body, llvm::IsaPred<llvm::LoadInst>) && llvm::none_of(body, IsConvergent);
}

}  // namespace

void UnrollSmallLoops(llvm::Function& kernel, const Grid& grid, const hw::Generation& generation,
                      transforms::PassRunner& passes) {
  transforms::CanonicaliseFlow(kernel, passes);
  std::vector<llvm::BasicBlock*> bodies;
  {
    const analysis::BlockOrder order(kernel);
    const analysis::ShapeAnalysis shapes = AnalyseShapes(order, grid, generation);
    for (const llvm::Loop* loop : order.loops().getLoopsInPreorder()) {
      if (IsWorthUnrolling(*loop) && !shapes.divergence().IsDivergent(loop)) bodies.push_back(loop->getHeader());
    }
  }
  llvm::FunctionAnalysisManager& analyses = passes.FreshAnalyses();
  for (llvm::BasicBlock* body : bodies)
    transforms::UnrollLoop(*analyses.getResult<llvm::LoopAnalysis>(kernel).getLoopFor(body), kCopies, analyses);
  if (!UnrollCooperativeLoops(kernel, analyses) && bodies.empty()) return;
  passes.Run(kernel, "simplifycfg,early-cse,instcombine<no-verify-fixpoint>");
}

}  // namespace heddle::gen::lowering
