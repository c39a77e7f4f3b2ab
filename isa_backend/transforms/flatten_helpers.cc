#include "isa_backend/transforms/flatten_helpers.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace heddle::transforms {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

// Every call then runs all of them.
constexpr unsigned kMaxInstructions = 48;
// With fewer calls, the blocks are no burden.
constexpr unsigned kMinCalls = 16;

bool CanFlatten(const llvm::Function& function) {
  if (function.size() < 2 || !function.hasNUsesOrMore(kMinCalls) || function.getReturnType()->isVoidTy() ||
      function.getInstructionCount() > kMaxInstructions) {
    return false;
  }
  llvm::SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
  llvm::FindFunctionBackedges(function, back_edges);
  return back_edges.empty() && llvm::all_of(llvm::instructions(function), [](const Instruction& instruction) {
           return llvm::isa<llvm::PHINode, llvm::BranchInst, llvm::SwitchInst, llvm::ReturnInst, llvm::UnreachableInst>(
                      instruction) ||
                  (!instruction.mayReadOrWriteMemory() && !instruction.isIntDivRem() &&
                   instruction.getOpcode() != Instruction::FDiv && llvm::isSafeToSpeculativelyExecute(&instruction));
         });
}

// Moves everything into one block. Conditions are combined by selects, so poison from a side not taken goes nowhere.
class Flattener {
 public:
  explicit Flattener(llvm::Function& function) : function_(function), builder_(function.getContext()) {}

  void Run() {
    const llvm::ReversePostOrderTraversal<llvm::Function*> order(&function_);
    is_reached_[&function_.front()] = builder_.getTrue();
    builder_.SetInsertPoint(BasicBlock::Create(function_.getContext(), "", &function_, &function_.front()));
    Value* result = llvm::PoisonValue::get(function_.getReturnType());
    for (BasicBlock* block : order) {
      MoveBody(*block);
      FollowEdges(*block);
      if (auto* exit = llvm::dyn_cast<llvm::ReturnInst>(block->getTerminator()))
        result = builder_.CreateSelect(is_reached_.at(block), exit->getReturnValue(), result);
    }
    builder_.CreateRet(result);
    llvm::EliminateUnreachableBlocks(function_);
  }

 private:
  void MoveBody(BasicBlock& block) {
    while (!block.front().isTerminator()) {
      if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&block.front())) {
        phi->replaceAllUsesWith(Choose(*phi));
        phi->eraseFromParent();
      } else {
        block.front().dropUBImplyingAttrsAndMetadata();
        block.front().moveBefore(*builder_.GetInsertBlock(), builder_.GetInsertPoint());
      }
    }
  }

  Value* Choose(const llvm::PHINode& phi) {
    Value* chosen = phi.getIncomingValue(0);
    for (const auto [from, value] : llvm::drop_begin(llvm::zip(phi.blocks(), phi.incoming_values()))) {
      chosen = builder_.CreateSelect(is_taken_.at({from, phi.getParent()}), value, chosen);
    }
    return chosen;
  }

  void FollowEdges(BasicBlock& block) {
    const auto follow = [&](BasicBlock* to, Value* condition) {
      Value* taken = builder_.CreateLogicalAnd(is_reached_.at(&block), condition);
      for (Value** any : {&is_taken_[{&block, to}], &is_reached_[to]})
        *any = *any ? builder_.CreateLogicalOr(*any, taken) : taken;
    };
    if (auto* branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator())) {
      follow(branch->getSuccessor(0), branch->isConditional() ? branch->getCondition() : builder_.getTrue());
      if (branch->isConditional()) follow(branch->getSuccessor(1), builder_.CreateNot(branch->getCondition()));
    } else if (auto* choice = llvm::dyn_cast<llvm::SwitchInst>(block.getTerminator())) {
      Value* any_case = builder_.getFalse();
      for (const auto& option : choice->cases()) {
        Value* matches = builder_.CreateICmpEQ(choice->getCondition(), option.getCaseValue());
        follow(option.getCaseSuccessor(), matches);
        any_case = builder_.CreateOr(matches, any_case);
      }
      follow(choice->getDefaultDest(), builder_.CreateNot(any_case));
    }
  }

  llvm::Function& function_;
  llvm::IRBuilder<> builder_;
  llvm::DenseMap<const BasicBlock*, Value*> is_reached_;
  llvm::DenseMap<std::pair<const BasicBlock*, const BasicBlock*>, Value*> is_taken_;
};

}  // namespace

void FlattenHelpers(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (!CanFlatten(function)) continue;
    llvm::EliminateUnreachableBlocks(function);
    Flattener(function).Run();
  }
}

}  // namespace heddle::transforms
