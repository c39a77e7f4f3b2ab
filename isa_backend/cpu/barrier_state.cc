#include "isa_backend/cpu/barrier_state.h"

#include "isa_backend/cpu/give_way.h"
#include "isa_backend/ir/address_space.h"
#include "isa_backend/ir/primitives.h"
#include "isa_backend/ir/remarks.h"
#include "isa_backend/transforms/canonicalise_flow.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

namespace heddle::cpu {
namespace {

using ir::Primitive;
using llvm::BasicBlock;
using llvm::Instruction;
using BlockSet = llvm::SmallPtrSet<const BasicBlock*, 16>;

// Recomputing is worth this much, where a scalar instruction counts 1 and a vector instruction 3.
constexpr int kRecomputeBudget = 24;
constexpr int kVectorCost = 3;

llvm::SmallVector<Instruction*> FindBarriers(llvm::Function& step) {
  llvm::SmallVector<Instruction*> barriers;
  for (Instruction& instruction : llvm::instructions(step)) {
    if (ir::CalledPrimitive(instruction) == Primitive::kBarrier) barriers.push_back(&instruction);
  }
  return barriers;
}

// The same analysis as for lanes, one level up: here what varies is what differs from step to step.
analysis::Shape ShapeAcrossSteps(const Layout& layout, Primitive primitive, const llvm::CallInst& call) {
  if (primitive == Primitive::kPrivateMemory || primitive == Primitive::kSubGroupId) return {};
  if (primitive != Primitive::kLocalId && primitive != Primitive::kGlobalId) return analysis::Shape::Uniform();
  const unsigned dimension = ir::LiteralOperand(call);
  const bool has_one_step = layout.extent && (*layout.extent)[dimension] <= layout.StepShape()[dimension];
  return has_one_step ? analysis::Shape::Uniform() : analysis::Shape{};
}

class StateSaver {
 public:
  StateSaver(llvm::Function& step, const Layout& layout, PrivateMemory& memory, Barriers& barriers)
      : step_(step),
        memory_(memory),
        barriers_(barriers),
        resumptions_(barriers.resumptions.begin(), barriers.resumptions.end()),
        order_(step),
        shapes_(order_, {2, 1}, [&](Primitive primitive, const llvm::CallInst& call) {
          return ShapeAcrossSteps(layout, primitive, call);
        }) {
    barriers.in_unison = barriers.after_giving_way.empty() && llvm::all_of(resumptions_, [&](const BasicBlock* block) {
                           return shapes_.divergence().IsConvergent(block);
                         });
    for (const BasicBlock* resumption : barriers.resumptions) lead_ins_[resumption] = BlocksLeadingTo(resumption);
  }

  void Run() {
    llvm::MapVector<Instruction*, llvm::SmallVector<BasicBlock*, 2>> live;
    for (Instruction& value : llvm::instructions(step_)) {
      if (llvm::isa<llvm::AllocaInst>(value)) continue;
      if (auto places = ResumptionsBeforeUses(value, Reach::kAll); !places.empty()) live[&value] = std::move(places);
    }
    // First all that restores, while the operands of each value are still the original ones.
    llvm::SmallVector<std::pair<Instruction*, llvm::SmallVector<Instruction*, 2>>> restored;
    for (const auto& [value, places] : live) restored.emplace_back(value, Carry(*value, places));
    for (const auto& [value, copies] : restored) {
      llvm::AllocaInst* variable = llvm::DemoteRegToStack(*value);
      for (Instruction* copy : copies) llvm::IRBuilder<>(copy->getNextNode()).CreateStore(copy, variable);
    }
  }

 private:
  // Those from which the barrier can be reached without passing another.
  BlockSet BlocksLeadingTo(const BasicBlock* resumption) const {
    BlockSet blocks;
    for (llvm::SmallVector<const BasicBlock*> pending = {resumption->getSinglePredecessor()}; !pending.empty();) {
      const BasicBlock* block = pending.pop_back_val();
      if (blocks.insert(block).second && !resumptions_.contains(block))
        llvm::append_range(pending, llvm::predecessors(block));
    }
    return blocks;
  }

  // All at which the value is live, or only those from which a use follows with no other barrier between.
  enum class Reach { kAll, kNearest };
  llvm::SmallVector<BasicBlock*, 2> ResumptionsBeforeUses(Instruction& value, Reach reach) const {
    llvm::SmallVector<BasicBlock*> pending;
    for (const llvm::Use& use : value.uses()) {
      const auto* phi = llvm::dyn_cast<llvm::PHINode>(use.getUser());
      pending.push_back(phi ? phi->getIncomingBlock(use) : llvm::cast<Instruction>(use.getUser())->getParent());
    }
    llvm::SmallVector<BasicBlock*, 2> places;
    for (BlockSet seen = {value.getParent()}; !pending.empty();) {
      BasicBlock* block = pending.pop_back_val();
      if (!seen.insert(block).second) continue;
      if (resumptions_.contains(block)) places.push_back(block);
      if (reach == Reach::kAll || !resumptions_.contains(block)) llvm::append_range(pending, llvm::predecessors(block));
    }
    return places;
  }

  bool IsShared(const Instruction& value) const {
    return barriers_.in_unison && !ir::CalledPrimitive(value) && shapes_.ShapeOf(&value).IsUniform();
  }

  bool IsRecomputable(const llvm::Value* value, int& budget) const {
    const auto* instruction = llvm::dyn_cast<Instruction>(value);
    if (!instruction || llvm::isa<llvm::AllocaInst>(value) || ir::CalledPrimitive(*value) || IsShared(*instruction))
      return true;
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(value);
    const bool is_constant_load = load && load->isSimple() && load->getPointerAddressSpace() == ir::kConstant;
    if (llvm::isa<llvm::PHINode>(value) || (instruction->mayReadOrWriteMemory() && !is_constant_load)) return false;
    budget -= value->getType()->isVectorTy() ? kVectorCost : 1;
    return budget >= 0 && llvm::all_of(instruction->operand_values(),
                                       [&](const llvm::Value* operand) { return IsRecomputable(operand, budget); });
  }

  llvm::Value* Recompute(llvm::IRBuilderBase& builder, llvm::Value* value) {
    auto* instruction = llvm::dyn_cast<Instruction>(value);
    if (!instruction || llvm::isa<llvm::AllocaInst>(value)) return value;
    if (IsShared(*instruction)) return builder.CreateLoad(value->getType(), SharedVariable(*instruction));
    Instruction* copy = instruction->clone();
    for (llvm::Use& operand : copy->operands()) operand.set(Recompute(builder, operand));
    return builder.Insert(copy);
  }

  llvm::AllocaInst* SharedVariable(Instruction& value) {
    llvm::AllocaInst*& read = shared_[&value];
    if (read) return read;
    llvm::IRBuilder<> builder(&step_.getEntryBlock().front());
    llvm::AllocaInst* written = builder.CreateAlloca(value.getType());
    read = builder.CreateAlloca(value.getType());
    builder.SetInsertPoint(*value.getInsertionPointAfterDef());
    builder.CreateStore(&value, written);
    barriers_.shared[read] = written;
    return read;
  }

  // Returns the value's copy after each barrier that needs one.
  llvm::SmallVector<Instruction*, 2> Carry(Instruction& value, llvm::ArrayRef<BasicBlock*> live_at) {
    int budget = kRecomputeBudget;
    const bool is_recomputable = IsRecomputable(&value, budget);
    llvm::IRBuilder<> builder(step_.getContext());
    const llvm::DataLayout& data = step_.getDataLayout();
    const llvm::Align alignment = std::min(data.getPrefTypeAlign(value.getType()), llvm::Align(64));
    if (!is_recomputable)
      ir::Remark(value,
                 "barrier state: " + llvm::Twine(data.getTypeStoreSize(value.getType())) + " bytes saved and restored");
    llvm::Value* first_slot = nullptr;
    const auto slot = [&]() -> llvm::Value* {
      if (first_slot) return builder.Insert(llvm::cast<Instruction>(first_slot)->clone());
      return first_slot = memory_.Allocate(builder, data.getTypeStoreSize(value.getType()), alignment);
    };
    // Saving comes first, since it is a use too. Where the definition is not in the lead-in, the slot is up to date.
    for (BasicBlock* resumption : live_at) {
      if (is_recomputable || !lead_ins_.at(resumption).contains(value.getParent())) continue;
      builder.SetInsertPoint(resumption->getSinglePredecessor()->getTerminator());
      builder.CreateAlignedStore(&value, slot(), alignment);
    }
    llvm::SmallVector<Instruction*, 2> copies;
    for (BasicBlock* resumption : ResumptionsBeforeUses(value, Reach::kNearest)) {
      builder.SetInsertPoint(resumption, resumption->begin());
      copies.push_back(is_recomputable ? llvm::cast<Instruction>(Recompute(builder, &value))
                                       : builder.CreateAlignedLoad(value.getType(), slot(), alignment));
    }
    return copies;
  }

  llvm::Function& step_;
  PrivateMemory& memory_;
  Barriers& barriers_;
  const BlockSet resumptions_;
  const analysis::BlockOrder order_;
  const analysis::ShapeAnalysis shapes_;
  llvm::DenseMap<const BasicBlock*, BlockSet> lead_ins_;
  llvm::DenseMap<const Instruction*, llvm::AllocaInst*> shared_;
};

}  // namespace

Barriers SaveStateAtBarriers(llvm::Function& step, const Layout& layout, PrivateMemory& memory,
                             transforms::PassRunner& passes) {
  Barriers barriers;
  const bool must_wait = layout.StepsPerUnit() != 1 && !FindBarriers(step).empty();
  if (must_wait) {
    passes.Run(step, "mem2reg,early-cse,adce,simplifycfg");
    transforms::CanonicaliseFlow(step, passes);
  }
  for (Instruction* barrier : FindBarriers(step)) {
    if (must_wait) barriers.resumptions.push_back(barrier->getParent()->splitBasicBlock(barrier));
    const auto* operand = llvm::dyn_cast<llvm::ConstantInt>(barrier->getOperand(0));
    if (must_wait && operand && operand->equalsInt(kGiveWay)) barriers.after_giving_way.insert(barrier->getParent());
    ir::Remark(*barrier,
               must_wait ? "barrier: the group's vectors take turns" : "barrier: free, as the group runs in one step");
    barrier->eraseFromParent();
  }
  if (must_wait) StateSaver(step, layout, memory, barriers).Run();
  return barriers;
}

}  // namespace heddle::cpu
