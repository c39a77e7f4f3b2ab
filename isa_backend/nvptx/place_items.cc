#include "isa_backend/nvptx/place_items.h"

#include "llvm/IR/ConstantRange.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "platform/base/arithmetic.h"

namespace heddle::nvptx {
namespace {

using ir::CallPrimitive;
using ir::Primitive;
using llvm::Value;

// Emits ids, in 32 bits where the grid is small.
class Ids {
 public:
  Ids(llvm::IRBuilderBase& builder, const Layout& layout, const LaunchAssumptions& assumptions)
      : b_(builder), layout_(layout), assumed_(assumptions), type_(b_.getIntNTy(assumptions.small_grid ? 32 : 64)) {}

  Value* Global(unsigned dimension) {
    Value* id = InGrid(dimension);
    return assumed_.zero_offset ? id : Add(Read(Primitive::kGlobalOffset, dimension), id);
  }

  Value* Local(unsigned dimension) {
    return layout_.has_groups ? InUnit(dimension) : b_.CreateURem(InGrid(dimension), LocalSize(dimension));
  }

  Value* Group(unsigned dimension) {
    return layout_.has_groups ? Unit(dimension) : b_.CreateUDiv(InGrid(dimension), LocalSize(dimension));
  }

  Value* IsInRange() {
    Value* is_inside = b_.getTrue();
    for (unsigned dimension = 0; dimension < 3; ++dimension) {
      const Extent& multiple = assumed_.global_size ? *assumed_.global_size : assumed_.global_size_multiple;
      if (multiple[dimension] % layout_.UnitShape()[dimension] == 0) continue;
      Value* size = assumed_.global_size ? Literal(multiple[dimension]) : Read(Primitive::kGlobalSize, dimension);
      is_inside = b_.CreateAnd(b_.CreateICmpULT(InGrid(dimension), size), is_inside);
    }
    return is_inside;
  }

 private:
  Value* Literal(uint64_t value) { return llvm::ConstantInt::get(type_, value); }
  Value* Fit(Value* value) { return b_.CreateZExtOrTrunc(value, type_); }
  Value* Read(Primitive primitive, unsigned dimension) { return Fit(CallPrimitive(b_, primitive, dimension)); }
  Value* Add(Value* a, Value* b) { return b_.CreateAdd(a, b, "", /*HasNUW=*/true, assumed_.small_grid); }
  Value* Multiply(Value* a, Value* b) { return b_.CreateMul(a, b, "", /*HasNUW=*/true, assumed_.small_grid); }

  Value* LocalSize(unsigned dimension) {
    return assumed_.local_size ? Literal((*assumed_.local_size)[dimension]) : Read(Primitive::kLocalSize, dimension);
  }

  Value* Unit(unsigned dimension) {
    if (assumed_.work_dim != 0 && dimension >= assumed_.work_dim) return Literal(0);
    llvm::CallInst* index = CallPrimitive(b_, kUnitIndex, dimension);
    if (!assumed_.small_grid) return index;
    const uint64_t items = assumed_.global_size ? (*assumed_.global_size)[dimension] : kSmallGridLimit;
    return Fit(Below(index, DivideRoundingUp(items, layout_.threads ? layout_.UnitShape()[dimension] : 1)));
  }

  Value* Thread(unsigned dimension) {
    const Extent& threads = *layout_.threads;
    uint64_t step = threads[0] * threads[1];
    if (dimension < 2) step = layout_.is_transposed == (dimension == 1) ? 1 : threads[1 - dimension];
    return b_.CreateURem(b_.CreateUDiv(Fit(ThreadInUnit(b_, layout_)), Literal(step)), Literal(threads[dimension]));
  }

  Value* InUnit(unsigned dimension) {
    if (!layout_.threads) return Fit(Below(CallPrimitive(b_, Primitive::kLocalId, dimension), kMaxBlockThreads));
    const unsigned items = layout_.items_along(dimension);
    if (items == 1) return Thread(dimension);
    Value* item = Fit(CallPrimitive(b_, kItemInThread[dimension]));
    if (dimension == 0 && layout_.is_spread) return Add(Multiply(item, Literal((*layout_.threads)[0])), Thread(0));
    return Add(Multiply(Thread(dimension), Literal(items)), item);
  }

  Value* InGrid(unsigned dimension) {
    Value* extent = layout_.threads ? Literal(layout_.UnitShape()[dimension]) : LocalSize(dimension);
    return Add(Multiply(Unit(dimension), extent), InUnit(dimension));
  }

  llvm::IRBuilderBase& b_;
  const Layout& layout_;
  const LaunchAssumptions& assumed_;
  llvm::IntegerType* type_;
};

void SkipItemsOutsideRange(llvm::Function& kernel, const Layout& layout, const LaunchAssumptions& assumptions) {
  llvm::BasicBlock& entry = kernel.getEntryBlock();
  const auto variables = llvm::to_vector(llvm::make_pointer_range(
      llvm::make_filter_range(entry, [](llvm::Instruction& one) { return llvm::isa<llvm::AllocaInst>(one); })));
  llvm::IRBuilder<> builder(&entry.front());
  Value* is_inside = Ids(builder, layout, assumptions).IsInRange();
  if (llvm::isa<llvm::Constant>(is_inside)) return;
  llvm::Instruction* end = llvm::SplitBlockAndInsertIfElse(is_inside, builder.GetInsertPoint(), /*Unreachable=*/true);
  llvm::ReplaceInstWithInst(end, llvm::ReturnInst::Create(kernel.getContext()));
  for (llvm::Instruction* variable : variables) variable->moveBefore(entry.begin());
}

}  // namespace

void PlaceItems(llvm::Function& kernel, const Layout& layout, const KernelAbi& abi,
                const LaunchAssumptions& assumptions) {
  ir::ReplacePrimitives(kernel, [&](llvm::IRBuilderBase& builder, Primitive primitive, llvm::CallInst& call) -> Value* {
    Ids ids(builder, layout, assumptions);
    switch (primitive) {
      case Primitive::kGlobalId:
        return builder.CreateZExt(ids.Global(ir::LiteralOperand(call)), call.getType(), "", /*IsNonNeg=*/true);
      case Primitive::kLocalId:
        return builder.CreateZExt(ids.Local(ir::LiteralOperand(call)), call.getType());
      case Primitive::kGroupId:
        return builder.CreateZExt(ids.Group(ir::LiteralOperand(call)), call.getType());
      case Primitive::kSubGroupLocalId:
        return builder.CreateURem(ThreadInUnit(builder, layout), builder.getInt32(abi.sub_group_size));
      case Primitive::kSubGroupId:
        return builder.CreateUDiv(ThreadInUnit(builder, layout), builder.getInt32(abi.sub_group_size));
      default:
        return nullptr;
    }
  });
  if (!layout.has_groups) SkipItemsOutsideRange(kernel, layout, assumptions);
}

Value* ThreadInUnit(llvm::IRBuilderBase& builder, const Layout& layout) {
  if (layout.threads) return Below(CallPrimitive(builder, kThreadInUnit), Volume(*layout.threads));
  Value* thread = builder.getInt64(0);
  for (unsigned dimension = 3; dimension-- > 0;) {
    thread = builder.CreateAdd(builder.CreateMul(thread, CallPrimitive(builder, Primitive::kLocalSize, dimension)),
                               CallPrimitive(builder, Primitive::kLocalId, dimension));
  }
  return builder.CreateTrunc(thread, builder.getInt32Ty());
}

llvm::CallInst* Below(llvm::CallInst* call, uint64_t limit) {
  const unsigned bits = call->getType()->getIntegerBitWidth();
  call->addRangeRetAttr({llvm::APInt(bits, 0), llvm::APInt(bits, limit)});
  return call;
}

}  // namespace heddle::nvptx
