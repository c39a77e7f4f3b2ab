// Where a thread's work-items take the same branches, each instruction is repeated for each of them, or for each row or
// column if its value is the same along the other axis. That puts their loads side by side and shares their operands.
// A region in which they may part becomes a loop that runs it for one after the other.
#include "isa_backend/nvptx/merge/merge_items.h"

#include "isa_backend/nvptx/merge/guards.h"
#include "isa_backend/nvptx/merge/regions.h"
#include "isa_backend/nvptx/place_items.h"
#include "isa_backend/transforms/canonicalise_flow.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace heddle::nvptx {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

// For each axis, whether a value differs along it.
using Variation = std::array<bool, 2>;
// A value for each work-item, row by row.
using Copies = llvm::SmallVector<Value*, 8>;

// A region that has been made a loop over the work-items.
struct ItemLoop {
  Blocks blocks;  // From the head to the tail.
  llvm::PHINode* item;
  BasicBlock* head;
  BasicBlock* tail;
  BasicBlock* before;
};

std::optional<unsigned> AxisOfItemIndex(const Value& value) {
  for (const unsigned axis : {0, 1}) {
    if (ir::CalledPrimitive(value) == kItemInThread[axis]) return axis;
  }
  return std::nullopt;
}

Variation VariationOf(const Instruction& instruction, const analysis::ShapeAnalysis& shapes) {
  if (instruction.isTerminator()) return {};
  const auto of_value = [&](const Value* value) {
    const analysis::Shape shape = shapes.ShapeOf(value);
    return Variation{!shape.lanes().IsUniform(), !shape.parts().IsUniform()};
  };
  if (!instruction.getType()->isVoidTy()) return of_value(&instruction);
  Variation variation = {};
  for (const Variation one : llvm::map_range(instruction.operand_values(), of_value))
    variation = {variation[0] || one[0], variation[1] || one[1]};
  return variation;
}

bool HasBarrier(const Region& region) {
  return llvm::any_of(region.blocks, [](BasicBlock* block) {
    return llvm::any_of(*block, [](Instruction& one) { return ir::CalledPrimitive(one) == ir::Primitive::kBarrier; });
  });
}

class Merger {
 public:
  Merger(llvm::Function& kernel, const Items& items, const analysis::ShapeAnalysis& shapes)
      : kernel_(kernel), items_(items), count_(items[0] * items[1]) {
    for (Instruction& instruction : llvm::instructions(kernel))
      variations_[&instruction] = VariationOf(instruction, shapes);
  }

  void Run(const std::vector<Region>& regions, const std::vector<Guard>& guards) {
    std::vector<ItemLoop> loops;
    Blocks in_loops;
    for (const Region& region : regions) {
      const bool is_rare =
          llvm::any_of(guards, [&](const Guard& guard) { return guard.branch->getSuccessor(1) == region.before; });
      in_loops.insert_range(loops.emplace_back(MakeLoop(region, is_rare)).blocks);
    }
    std::vector<Instruction*> repeated;
    for (Instruction& instruction : llvm::instructions(kernel_)) {
      if (!in_loops.contains(instruction.getParent()) && variations_.lookup(&instruction) != Variation{})
        repeated.push_back(&instruction);
    }
    for (Instruction* instruction : repeated) Repeat(*instruction);
    for (const ItemLoop& loop : loops) CollectResults(loop);
    for (const ItemLoop& loop : loops) SupplyOperands(loop);
    for (Instruction* instruction : repeated) ConnectCopies(*instruction);
    for (const Guard& guard : guards) {
      llvm::IRBuilder<> builder(guard.branch);
      guard.branch->setCondition(builder.CreateAnd(copies_.lookup(guard.condition)));
    }
    for (Instruction* instruction : repeated) {
      if (AxisOfItemIndex(*instruction)) instruction->replaceAllUsesWith(CopyOf(instruction, 0));
    }
  }

 private:
  Value* CopyOf(Value* value, unsigned item) const {
    const auto found = copies_.find(value);
    return found == copies_.end() ? value : found->second[item];
  }

  Value* IndexAlong(llvm::IRBuilderBase& builder, unsigned axis, Value* item) const {
    Value* row_length = builder.getInt32(items_[0]);
    return axis == 0 ? builder.CreateURem(item, row_length) : builder.CreateUDiv(item, row_length);
  }

  ItemLoop MakeLoop(const Region& region, bool is_rare) {
    ItemLoop loop = {.before = region.before};
    loop.head = region.before->splitBasicBlock(region.before->getTerminator());
    loop.blocks = BlocksUpTo(loop.head, region.after);
    Blocks leaving;
    for (BasicBlock* block : llvm::predecessors(region.after)) {
      if (loop.blocks.contains(block)) leaving.insert(block);
    }
    loop.tail = llvm::SplitBlockPredecessors(region.after, leaving.getArrayRef(), "");
    loop.blocks.insert(loop.tail);

    llvm::IRBuilder<> builder(&loop.head->front());
    loop.item = builder.CreatePHI(builder.getInt32Ty(), 2);
    loop.tail->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(loop.tail);
    Value* next = builder.CreateAdd(loop.item, builder.getInt32(1), "", /*HasNUW=*/true, /*HasNSW=*/true);
    Instruction* again =
        builder.CreateCondBr(builder.CreateICmpNE(next, builder.getInt32(count_)), loop.head, region.after);
    loop.item->addIncoming(builder.getInt32(0), loop.before);
    loop.item->addIncoming(next, loop.tail);
    if (is_rare) {
      llvm::LLVMContext& context = kernel_.getContext();
      llvm::MDNode* keep = llvm::MDNode::get(context, llvm::MDString::get(context, "llvm.loop.unroll.disable"));
      again->setMetadata(llvm::LLVMContext::MD_loop, llvm::makePostTransformationMetadata(context, nullptr, {}, keep));
    }
    return loop;
  }

  // The original serves the first work-item. The others still have its operands.
  void Repeat(Instruction& instruction) {
    const Variation variation = variations_.lookup(&instruction);
    const std::optional<unsigned> axis = AxisOfItemIndex(instruction);
    llvm::IRBuilder<> builder(instruction.getNextNode());
    Copies& copies = copies_[&instruction];
    for (unsigned item = 0; item < count_; ++item) {
      const unsigned first = (variation[0] ? item % items_[0] : 0) + (variation[1] ? item - item % items_[0] : 0);
      if (axis) {
        copies.push_back(IndexAlong(builder, *axis, builder.getInt32(item)));
      } else if (first < item) {
        copies.push_back(copies[first]);
      } else {
        copies.push_back(item == 0 ? &instruction : builder.Insert(instruction.clone()));
      }
    }
  }

  void ConnectCopies(Instruction& original) {
    llvm::SmallPtrSet<Value*, 8> seen = {&original};
    for (const auto& [item, copy] : llvm::enumerate(copies_.at(&original))) {
      auto* instruction = llvm::dyn_cast<Instruction>(copy);
      if (!instruction || !seen.insert(instruction).second) continue;
      for (llvm::Use& operand : instruction->operands()) operand.set(CopyOf(operand, item));
    }
  }

  // Keeps each iteration's value of whatever is used after the loop.
  void CollectResults(const ItemLoop& loop) {
    const auto is_outside = [&](const llvm::Use& use) {
      return !loop.blocks.contains(llvm::cast<Instruction>(use.getUser())->getParent());
    };
    llvm::SmallVector<Instruction*> results;
    for (BasicBlock* block : loop.blocks) {
      for (Instruction& instruction : *block) {
        if (llvm::any_of(instruction.uses(), is_outside)) results.push_back(&instruction);
      }
    }
    llvm::IRBuilder<> builder(loop.tail->getTerminator());
    for (Instruction* result : results) {
      Copies copies;
      for (unsigned item = 0; item < count_; ++item) {
        auto* kept = llvm::PHINode::Create(result->getType(), 2, "", loop.head->begin());
        copies.push_back(builder.CreateSelect(builder.CreateICmpEQ(loop.item, builder.getInt32(item)), result, kept));
        kept->addIncoming(llvm::PoisonValue::get(result->getType()), loop.before);
        kept->addIncoming(copies.back(), loop.tail);
      }
      result->replaceUsesWithIf(copies.front(), is_outside);
      copies_[copies.front()] = copies;
    }
  }

  // Gives each iteration its own work-item's copy of the values from before the loop.
  void SupplyOperands(const ItemLoop& loop) {
    llvm::SmallVector<llvm::Use*> uses;
    for (BasicBlock* block : loop.blocks) {
      for (Instruction& instruction : *block) {
        for (llvm::Use& operand : instruction.operands()) {
          const auto* source = llvm::dyn_cast<Instruction>(operand);
          if (!source) continue;
          if (loop.blocks.contains(source->getParent()) ? AxisOfItemIndex(*source).has_value()
                                                        : copies_.contains(source))
            uses.push_back(&operand);
        }
      }
    }
    llvm::IRBuilder<> builder(loop.head->getTerminator());
    llvm::DenseMap<Value*, Value*> supplied;
    for (llvm::Use* use : uses) use->set(Supply(builder, *use, loop.item, supplied));
  }

  // Computing a value again is cheaper than picking it, and frees the registers of its copies.
  Value* Supply(llvm::IRBuilderBase& builder, Value* value, Value* item, llvm::DenseMap<Value*, Value*>& supplied) {
    if (Value* known = supplied.lookup(value)) return known;
    if (const auto axis = AxisOfItemIndex(*value)) return supplied[value] = IndexAlong(builder, *axis, item);
    if (!copies_.contains(value)) return value;
    if (FollowsFromIds(value, [&](Value* one) { return !copies_.contains(one); })) {
      Instruction* again = llvm::cast<Instruction>(value)->clone();
      for (llvm::Use& operand : again->operands()) operand.set(Supply(builder, operand, item, supplied));
      return supplied[value] = builder.Insert(again);
    }
    Value* picked = value;
    for (unsigned other = 1; other < count_; ++other)
      picked = builder.CreateSelect(builder.CreateICmpEQ(item, builder.getInt32(other)), CopyOf(value, other), picked);
    return supplied[value] = picked;
  }

  llvm::Function& kernel_;
  const Items items_;
  const unsigned count_;
  llvm::DenseMap<const Value*, Variation> variations_;
  llvm::DenseMap<const Value*, Copies> copies_;
};

}  // namespace

absl::Status MergeItems(llvm::Function& kernel, const Items& items, transforms::PassRunner& passes) {
  passes.Run(kernel, "early-cse,instcombine<no-verify-fixpoint>");
  transforms::CanonicaliseFlow(kernel, passes);
  const std::vector<Guard> guards = AddPathsPastGuards(kernel, items, passes);
  const analysis::BlockOrder order(kernel);
  const analysis::ShapeAnalysis shapes = ShapesWithinThread(order, items);
  const auto regions = FindDivergentRegions(kernel, order, shapes.divergence());
  if (!regions || llvm::any_of(*regions, HasBarrier)) return absl::NotFoundError("its work-items cannot be merged");
  Merger(kernel, items, shapes).Run(*regions, guards);
  return absl::OkStatus();
}

}  // namespace heddle::nvptx
