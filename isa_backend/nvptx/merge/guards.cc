#include "isa_backend/nvptx/merge/guards.h"

#include "isa_backend/ir/address_space.h"
#include "isa_backend/nvptx/merge/regions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace heddle::nvptx {
namespace {

using llvm::BasicBlock;

// The end of a tile, and two tests of the kernel's own. Each costs a copy of the code.
constexpr size_t kMaxGuards = 3;
constexpr size_t kMaxStepsFromIds = 48;

size_t GlobalAccesses(const Blocks& blocks) {
  size_t count = 0;
  for (BasicBlock* block : blocks) {
    count += llvm::count_if(*block, [](llvm::Instruction& instruction) {
      const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction);
      return pointer && pointer->getType()->getPointerAddressSpace() != ir::kLocal;
    });
  }
  return count;
}

// Copies what lies behind one edge of the region's first branch, and puts a branch to the copy before that branch.
Guard AddPath(const Region& region, unsigned edge, const Blocks& path) {
  auto* test = llvm::cast<llvm::BranchInst>(region.before->getTerminator());
  llvm::ValueToValueMapTy copies;
  llvm::SmallVector<BasicBlock*> new_blocks;
  for (BasicBlock* block : path) {
    copies[block] = new_blocks.emplace_back(llvm::CloneBasicBlock(block, copies, "", block->getParent()));
  }
  llvm::remapInstructionsInBlocks(new_blocks, copies);
  for (llvm::PHINode& phi : region.after->phis()) {
    for (unsigned index = 0, count = phi.getNumIncomingValues(); index < count; ++index) {
      if (!path.contains(phi.getIncomingBlock(index))) continue;
      llvm::Value* copy = copies.lookup(phi.getIncomingValue(index));
      phi.addIncoming(copy ? copy : phi.getIncomingValue(index),
                      llvm::cast<BasicBlock>(copies[phi.getIncomingBlock(index)]));
    }
  }

  BasicBlock* apart = region.before->splitBasicBlock(test);
  region.before->getTerminator()->eraseFromParent();
  llvm::IRBuilder<> builder(region.before);
  llvm::Value* passes = edge == 0 ? test->getCondition() : builder.CreateNot(test->getCondition());
  llvm::BranchInst* branch = builder.CreateCondBr(builder.getTrue(), new_blocks.front(), apart);
  for (BasicBlock* block : new_blocks) {
    for (llvm::PHINode& phi : block->phis()) {
      phi.removeIncomingValueIf(
          [&](unsigned index) { return !llvm::is_contained(llvm::predecessors(block), phi.getIncomingBlock(index)); },
          /*DeletePHIIfEmpty=*/false);
    }
  }
  return {branch, llvm::cast<llvm::Instruction>(passes)};
}

std::optional<Guard> AddNextPath(llvm::Function& kernel, const Items& items, const std::vector<Guard>& guards) {
  const analysis::BlockOrder order(kernel);
  const analysis::ShapeAnalysis shapes = ShapesWithinThread(order, items);
  const auto is_shared = [&](llvm::Value* value) { return shapes.ShapeOf(value).IsUniform(); };
  for (const Region& region :
       FindDivergentRegions(kernel, order, shapes.divergence()).value_or(std::vector<Region>())) {
    const auto has_path = [&](const Guard& guard) { return guard.branch->getSuccessor(1) == region.before; };
    if (!shapes.divergence().HasDivergentBranch(region.before) || order.loops().getLoopFor(region.before) ||
        llvm::any_of(guards, has_path)) {
      continue;
    }
    auto* test = llvm::cast<llvm::BranchInst>(region.before->getTerminator());
    if (!FollowsFromIds(test->getCondition(), is_shared)) continue;
    const std::array paths = {BlocksUpTo(test->getSuccessor(0), region.after),
                              BlocksUpTo(test->getSuccessor(1), region.after)};
    const unsigned edge = GlobalAccesses(paths[0]) >= GlobalAccesses(paths[1]) ? 0 : 1;
    // A lone access becomes a predicated instruction.
    if (GlobalAccesses(paths[edge]) > 1) return AddPath(region, edge, paths[edge]);
  }
  return std::nullopt;
}

}  // namespace

std::vector<Guard> AddPathsPastGuards(llvm::Function& kernel, const Items& items, transforms::PassRunner& passes) {
  std::vector<Guard> guards;
  while (guards.size() < kMaxGuards) {
    const std::optional<Guard> guard = AddNextPath(kernel, items, guards);
    if (!guard) break;
    guards.push_back(*guard);
    passes.Run(kernel, "loop-simplify,lcssa");
  }
  return guards;
}

bool FollowsFromIds(llvm::Value* value, llvm::function_ref<bool(llvm::Value*)> is_shared) {
  llvm::SmallSetVector<llvm::Value*, 16> steps;
  steps.insert(value);
  for (size_t index = 0; index < steps.size(); ++index) {
    auto* step = llvm::dyn_cast<llvm::Instruction>(steps[index]);
    if (!step || is_shared(step)) continue;
    // A second freeze could give another value.
    if (index > kMaxStepsFromIds || step->mayReadFromMemory() || llvm::isa<llvm::PHINode, llvm::FreezeInst>(step) ||
        !llvm::isSafeToSpeculativelyExecute(step)) {
      return false;
    }
    steps.insert_range(step->operand_values());
  }
  return true;
}

}  // namespace heddle::nvptx
