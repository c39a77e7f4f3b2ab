// A region is the code from the kernel's start, or from a barrier, up to the next barriers. A pass is a loop over the
// steps of a unit round a copy of one region, after which all go on to the same pass. Where the steps are not known to
// be in unison, each notes where it stopped, and one pass that holds every region repeats until all have returned.
// While some step has only given way, those at a barrier are held there.
#include "isa_backend/cpu/unit_loops.h"

#include <array>
#include <vector>

#include "isa_backend/abi/cpu_entry.h"
#include "isa_backend/cpu/rewrite_ids.h"
#include "isa_backend/cpu/targets.h"
#include "isa_backend/ir/address_space.h"
#include "isa_backend/ir/primitives.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace heddle::cpu {
namespace {

using ir::CallPrimitive;
using ir::Primitive;
using llvm::BasicBlock;
using llvm::Value;
using Triple = std::array<Value*, 3>;

enum Parameter : unsigned { kArgumentBlock, kLocalMemory, kPrivateMemory, kFirstUnit, kEndUnit };

// Region 0 starts the kernel, and region r follows barrier r - 1. No barrier leads to 0, so it also means "returned".
constexpr unsigned kReturned = 0;

class UnitLoopBuilder {
 public:
  UnitLoopBuilder(llvm::Function& step, const Layout& layout, const Barriers& barriers, uint64_t private_bytes_per_step)
      : step_(step),
        layout_(layout),
        barriers_(barriers),
        private_bytes_(private_bytes_per_step),
        builder_(step.getContext()) {
    region_starts_.push_back(&step.getEntryBlock());
    llvm::append_range(region_starts_, barriers.resumptions);
    for (const auto [region, start] : llvm::enumerate(region_starts_)) regions_[start] = region;
  }

  llvm::Function& Build() {
    CreateEntry();
    // The units of a row need no division to find their place.
    const unsigned fastest = layout_.has_groups ? 0 : layout_.lane_dimension;
    Value* end = entry_->getArg(kEndUnit);
    Loop(entry_->getArg(kFirstUnit), end, [&](Value* unit) {
      Value* rest = unit;
      for (unsigned rank = 0; rank < 3; ++rank) {
        const unsigned dimension = (fastest + rank) % 3;
        unit_[dimension] = builder_.CreateURem(rest, UnitCount(dimension));
        rest = builder_.CreateUDiv(rest, UnitCount(dimension));
      }
      Value* first = unit_[fastest];
      Value* length = builder_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, builder_.CreateSub(end, unit),
                                                     builder_.CreateSub(UnitCount(fastest), first));
      Loop(first, builder_.CreateAdd(first, length), [&](Value* position) {
        unit_[fastest] = position;
        EmitUnit();
        return builder_.getInt64(1);
      });
      return length;
    });
    builder_.CreateRetVoid();
    step_.eraseFromParent();
    return *entry_;
  }

 private:
  void CreateEntry() {
    auto* type =
        llvm::FunctionType::get(builder_.getVoidTy(),
                                {builder_.getPtrTy(ir::kConstant), builder_.getPtrTy(ir::kLocal),
                                 builder_.getPtrTy(ir::kPrivate), builder_.getInt64Ty(), builder_.getInt64Ty()},
                                false);
    entry_ = llvm::Function::Create(type, llvm::Function::ExternalLinkage, kCpuEntryName, step_.getParent());
    entry_->copyAttributesFrom(&step_);
    builder_.SetInsertPoint(NewBlock());
    for (llvm::Instruction& variable : llvm::make_early_inc_range(step_.getEntryBlock())) {
      if (llvm::isa<llvm::AllocaInst>(variable))
        variable.moveBefore(*builder_.GetInsertBlock(), builder_.GetInsertPoint());
    }
    next_pass_ = builder_.CreateAlloca(builder_.getInt32Ty());
    gave_way_ = builder_.CreateAlloca(builder_.getInt1Ty());
    if (!barriers_.in_unison)
      stops_ = builder_.CreateAlloca(
          llvm::ArrayType::get(builder_.getInt32Ty(), layout_.StepsPerUnit().value_or(kMaxWorkGroupSize)));

    BasicBlock* idle = NewBlock();
    BasicBlock* busy = NewBlock();
    builder_.CreateCondBr(builder_.CreateICmpULT(entry_->getArg(kFirstUnit), entry_->getArg(kEndUnit)), busy, idle);
    llvm::IRBuilder<>(idle).CreateRetVoid();
    builder_.SetInsertPoint(busy);
  }

  BasicBlock* NewBlock() { return BasicBlock::Create(builder_.getContext(), "", entry_); }

  // Runs at least once. `body` returns how far to advance.
  void Loop(Value* first, Value* end, llvm::function_ref<Value*(Value*)> body) {
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* header = NewBlock();
    builder_.CreateBr(header);
    builder_.SetInsertPoint(header);
    llvm::PHINode* counter = builder_.CreatePHI(first->getType(), 2);
    counter->addIncoming(first, before);
    Value* next = builder_.CreateNUWAdd(counter, body(counter));
    counter->addIncoming(next, builder_.GetInsertBlock());
    BasicBlock* after = NewBlock();
    builder_.CreateCondBr(builder_.CreateICmpULT(next, end), header, after);
    builder_.SetInsertPoint(after);
  }

  Value* StepsToCover(Value* extent, unsigned dimension) {
    Value* one = builder_.getInt64(1);
    return builder_.CreateAdd(
        builder_.CreateUDiv(builder_.CreateSub(extent, one), builder_.getInt64(layout_.StepShape()[dimension])), one);
  }

  Value* UnitCount(unsigned dimension) {
    if (layout_.has_groups) return CallPrimitive(builder_, Primitive::kNumGroups, dimension);
    return StepsToCover(CallPrimitive(builder_, Primitive::kGlobalSize, dimension), dimension);
  }

  Value* UnitExtent(unsigned dimension) {
    return layout_.has_groups ? GroupExtent(builder_, layout_, dimension)
                              : builder_.getInt64(layout_.StepShape()[dimension]);
  }

  // `outer` numbers the combination of the slower dimensions.
  void ForEachStep(int dimension, Value* outer, llvm::function_ref<void()> body) {
    if (dimension < 0) {
      step_number_ = outer;
      return body();
    }
    Value* count = StepsToCover(UnitExtent(dimension), dimension);
    const auto visit = [&](Value* position) {
      local_id_[dimension] = builder_.CreateNUWMul(position, builder_.getInt64(layout_.StepShape()[dimension]));
      ForEachStep(dimension - 1, builder_.CreateNUWAdd(builder_.CreateNUWMul(outer, count), position), body);
      return builder_.getInt64(1);
    };
    if (count == builder_.getInt64(1)) {
      visit(builder_.getInt64(0));
    } else {
      Loop(builder_.getInt64(0), count, visit);
    }
  }

  unsigned PassOf(unsigned region) const { return barriers_.in_unison ? region : std::min(region, 1U); }

  void EmitUnit() {
    std::vector<BasicBlock*> passes(PassOf(region_starts_.size() - 1) + 1);
    for (BasicBlock*& pass : passes) pass = NewBlock();
    BasicBlock* done = NewBlock();
    builder_.CreateBr(passes[0]);
    for (const auto [pass, start] : llvm::enumerate(passes)) {
      builder_.SetInsertPoint(start);
      if (pass != 0) PublishSharedValues(*region_starts_[pass]);
      builder_.CreateStore(builder_.getInt32(kReturned), next_pass_);
      holds_barriers_ = builder_.CreateLoad(builder_.getInt1Ty(), gave_way_);
      builder_.CreateStore(builder_.getFalse(), gave_way_);
      following_passes_.clear();
      may_return_ = !barriers_.in_unison;
      ForEachStep(2, builder_.getInt64(0), [&, pass = pass] { EmitPassBody(pass); });
      BasicBlock* otherwise =
          may_return_ || following_passes_.empty() ? done : passes[following_passes_.pop_back_val()];
      llvm::SwitchInst* choice =
          builder_.CreateSwitch(builder_.CreateLoad(builder_.getInt32Ty(), next_pass_), otherwise);
      for (const unsigned following : following_passes_)
        choice->addCase(builder_.getInt32(following), passes[following]);
    }
    builder_.SetInsertPoint(done);
    // Nothing is carried from one unit to the next.
    for (const auto& [read, written] : barriers_.shared)
      builder_.CreateStore(llvm::PoisonValue::get(written->getAllocatedType()), written);
  }

  void PublishSharedValues(BasicBlock& resumption) {
    for (llvm::Instruction& instruction : resumption) {
      auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
      if (llvm::AllocaInst* written = load ? barriers_.shared.lookup(load->getPointerOperand()) : nullptr) {
        builder_.CreateStore(builder_.CreateLoad(load->getType(), written), load->getPointerOperand());
      }
    }
  }

  Value* StopOfStep() { return builder_.CreateInBoundsGEP(builder_.getInt32Ty(), stops_, step_number_); }

  void EmitPassBody(unsigned pass) {
    BasicBlock* step_done = NewBlock();
    if (barriers_.in_unison || pass == 0) {
      builder_.CreateBr(CopyRegion(pass, step_done));
    } else {
      llvm::SwitchInst* choice =
          builder_.CreateSwitch(builder_.CreateLoad(builder_.getInt32Ty(), StopOfStep()), step_done);
      for (unsigned region = 1; region < region_starts_.size(); ++region)
        choice->addCase(builder_.getInt32(region), ResumeUnlessHeld(region, step_done));
    }
    step_done->moveAfter(&entry_->back());
    builder_.SetInsertPoint(step_done);
  }

  BasicBlock* ResumeUnlessHeld(unsigned region, BasicBlock* step_done) {
    BasicBlock* resumed = CopyRegion(region, step_done);
    if (barriers_.after_giving_way.empty() || barriers_.after_giving_way.contains(region_starts_[region]))
      return resumed;
    const llvm::IRBuilderBase::InsertPointGuard guard(builder_);
    BasicBlock* test = NewBlock();
    BasicBlock* held = NewBlock();
    llvm::IRBuilder<>(test).CreateCondBr(holds_barriers_, held, resumed);
    builder_.SetInsertPoint(held);
    EmitStop(region);
    builder_.CreateBr(step_done);
    return test;
  }

  BasicBlock* CopyRegion(unsigned region, BasicBlock* step_done) {
    const llvm::IRBuilderBase::InsertPointGuard guard(builder_);
    llvm::SetVector<BasicBlock*> blocks;
    blocks.insert(region_starts_[region]);
    llvm::ValueToValueMapTy copies;
    llvm::SmallVector<BasicBlock*> copied_blocks;
    for (size_t next = 0; next < blocks.size(); ++next) {
      copied_blocks.push_back(llvm::CloneBasicBlock(blocks[next], copies, "", entry_));
      copies[blocks[next]] = copied_blocks.back();
      for (BasicBlock* successor : llvm::successors(blocks[next])) {
        if (!regions_.contains(successor)) blocks.insert(successor);
      }
    }
    for (const auto [block, copy] : llvm::zip_equal(blocks, copied_blocks)) {
      for (llvm::PHINode& phi : copy->phis()) {
        phi.removeIncomingValueIf([&](unsigned index) { return !blocks.contains(phi.getIncomingBlock(index)); }, false);
      }
      if (llvm::succ_empty(block) || regions_.contains(block->getSingleSuccessor())) {
        copy->getTerminator()->eraseFromParent();
        builder_.SetInsertPoint(copy);
        EmitStop(regions_.lookup(block->getSingleSuccessor()));
        builder_.CreateBr(step_done);
      }
    }
    llvm::remapInstructionsInBlocks(copied_blocks, copies);
    for (BasicBlock* copy : copied_blocks) ResolveIds(*copy);
    return copied_blocks.front();
  }

  void EmitStop(unsigned next_region) {
    if (stops_) builder_.CreateStore(builder_.getInt32(next_region), StopOfStep());
    may_return_ |= next_region == kReturned;
    if (next_region == kReturned) return;
    builder_.CreateStore(builder_.getInt32(PassOf(next_region)), next_pass_);
    following_passes_.insert(PassOf(next_region));
    if (barriers_.after_giving_way.contains(region_starts_[next_region]))
      builder_.CreateStore(builder_.getTrue(), gave_way_);
  }

  void ResolveIds(BasicBlock& block) {
    for (llvm::Instruction& call : llvm::make_early_inc_range(block)) {
      const auto primitive = ir::CalledPrimitive(call);
      if (!primitive) continue;
      builder_.SetInsertPoint(&call);
      if (Value* value = Resolve(*primitive, call)) {
        call.replaceAllUsesWith(value);
        call.eraseFromParent();
      }
    }
  }

  Value* Resolve(Primitive primitive, const llvm::Instruction& call) {
    switch (primitive) {
      case Primitive::kLocalId:
        return local_id_[ir::LiteralOperand(call)];
      case Primitive::kSubGroupId:
        return builder_.CreateTrunc(builder_.CreateUDiv(local_id_[0], builder_.getInt64(layout_.lanes)),
                                    call.getType());
      case Primitive::kGroupId:
        return unit_[ir::LiteralOperand(call)];
      case Primitive::kGlobalId: {
        const unsigned dimension = ir::LiteralOperand(call);
        Value* origin = builder_.CreateNUWMul(unit_[dimension], UnitExtent(dimension));
        origin = builder_.CreateNUWAdd(origin, CallPrimitive(builder_, Primitive::kGlobalOffset, dimension));
        return builder_.CreateNUWAdd(origin, local_id_[dimension]);
      }
      case Primitive::kPrivateMemory: {
        // Without barriers a step has ended before the next one starts.
        Value* distance =
            builder_.CreateNUWMul(step_number_, builder_.getInt64(barriers_.resumptions.empty() ? 0 : private_bytes_));
        return builder_.CreatePtrAdd(CallPrimitive(builder_, primitive, ir::LiteralOperand(call)), distance);
      }
      default:
        return nullptr;
    }
  }

  llvm::Function& step_;
  const Layout& layout_;
  const Barriers& barriers_;
  const uint64_t private_bytes_;
  std::vector<BasicBlock*> region_starts_;
  llvm::DenseMap<const BasicBlock*, unsigned> regions_;

  llvm::IRBuilder<> builder_;
  llvm::Function* entry_ = nullptr;
  llvm::AllocaInst* next_pass_ = nullptr;
  llvm::AllocaInst* gave_way_ = nullptr;  // Some step did, in this pass.
  llvm::AllocaInst* stops_ = nullptr;     // For each step, its next region.

  // Of the loops being emitted.
  Triple unit_ = {};
  Triple local_id_ = {};
  Value* step_number_ = nullptr;
  Value* holds_barriers_ = nullptr;
  llvm::SmallSetVector<unsigned, 4> following_passes_;
  bool may_return_ = false;
};

}  // namespace

llvm::Function& BuildUnitLoops(llvm::Function& step, const Layout& layout, const Barriers& barriers,
                               uint64_t private_bytes_per_step) {
  return UnitLoopBuilder(step, layout, barriers, private_bytes_per_step).Build();
}

void BindEntryParameters(llvm::Function& entry) {
  ir::ReplacePrimitives(entry, [&](llvm::IRBuilderBase& builder, Primitive primitive, llvm::CallInst& call) -> Value* {
    if (primitive == Primitive::kArguments) return entry.getArg(kArgumentBlock);
    Value* offset = builder.getInt64(ir::LiteralOperand(call));
    return builder.CreatePtrAdd(entry.getArg(primitive == Primitive::kLocalMemory ? kLocalMemory : kPrivateMemory),
                                offset);
  });
}

}  // namespace heddle::cpu
