#include "isa_backend/cpu/vectoriser/widen_by_lane.h"

#include <optional>

#include "isa_backend/cpu/vectoriser/lane_addresses.h"
#include "isa_backend/cpu/vectoriser/permute.h"
#include "isa_backend/ir/address_space.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

namespace heddle::cpu {
namespace {

using llvm::AtomicRMWInst;
using llvm::Value;

unsigned PointerIndex(const llvm::Instruction& access) { return llvm::isa<llvm::StoreInst>(access) ? 1 : 0; }

// One thread runs a whole work-group, so nothing can come between two accesses to its local memory.
bool IsUncontended(const llvm::Instruction& access) {
  return access.getOperand(PointerIndex(access))->getType()->getPointerAddressSpace() == ir::kLocal;
}

// An ordinary move. Being atomic in name, it is not taken to read the same value in every step of the group.
Value* LoadOldValue(VectorBuilder& builder, const llvm::Instruction& access, llvm::ArrayRef<Value*> operands,
                    llvm::Align alignment) {
  llvm::LoadInst* load = builder.CreateAlignedLoad(operands[1]->getType(), operands[0], alignment);
  if (!access.use_empty()) load->setAtomic(llvm::AtomicOrdering::Unordered);
  return load;
}

Value* Clone(VectorBuilder& builder, const llvm::Instruction& access, llvm::ArrayRef<Value*> operands) {
  llvm::Instruction* clone = access.clone();
  for (const auto [index, operand] : llvm::enumerate(operands)) clone->setOperand(index, operand);
  return builder.Insert(clone);
}

Value* SwapResult(VectorBuilder& builder, const llvm::Instruction& swap, Value* old, Value* matched) {
  return builder.CreateInsertValue(builder.CreateInsertValue(llvm::PoisonValue::get(swap.getType()), old, 0), matched,
                                   1);
}

// Of lanes that contend for one address, all but one fail. A failure is only a load, and needs no locked instruction.
Value* LookBeforeSwapping(VectorBuilder& builder, const llvm::Instruction& access, llvm::ArrayRef<Value*> operands) {
  const auto& swap = llvm::cast<llvm::AtomicCmpXchgInst>(access);
  llvm::LoadInst* old = builder.CreateAlignedLoad(operands[1]->getType(), operands[0], swap.getAlign());
  old->setAtomic(swap.getFailureOrdering());
  return builder.IfElse(
      builder.CreateFreeze(builder.CreateICmpEQ(old, operands[1])),
      [&]() -> Values { return {Clone(builder, swap, operands)}; },
      [&]() -> Values { return {SwapResult(builder, swap, old, builder.getFalse())}; })[0];
}

Value* EmitScalar(VectorBuilder& builder, llvm::Instruction& access, llvm::ArrayRef<Value*> operands) {
  if (const auto* update = llvm::dyn_cast<AtomicRMWInst>(&access); update && IsUncontended(access)) {
    Value* old = LoadOldValue(builder, access, operands, update->getAlign());
    builder.CreateAlignedStore(llvm::buildAtomicRMWValue(update->getOperation(), builder, old, operands[1]),
                               operands[0], update->getAlign());
    return old;
  }
  if (const auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&access); swap && IsUncontended(access)) {
    Value* old = LoadOldValue(builder, access, operands, swap->getAlign());
    Value* matched = builder.CreateICmpEQ(old, operands[1]);
    builder.CreateAlignedStore(builder.CreateSelect(matched, operands[2], old), operands[0], swap->getAlign());
    return SwapResult(builder, access, old, matched);
  }
  return llvm::isa<llvm::AtomicCmpXchgInst>(access) ? LookBeforeSwapping(builder, access, operands)
                                                    : Clone(builder, access, operands);
}

std::optional<llvm::Intrinsic::ID> ReductionFor(AtomicRMWInst::BinOp operation) {
  switch (operation) {
    case AtomicRMWInst::Add:
    case AtomicRMWInst::Sub:
      return llvm::Intrinsic::vector_reduce_add;
    case AtomicRMWInst::And:
      return llvm::Intrinsic::vector_reduce_and;
    case AtomicRMWInst::Or:
      return llvm::Intrinsic::vector_reduce_or;
    case AtomicRMWInst::Xor:
      return llvm::Intrinsic::vector_reduce_xor;
    case AtomicRMWInst::Min:
      return llvm::Intrinsic::vector_reduce_smin;
    case AtomicRMWInst::Max:
      return llvm::Intrinsic::vector_reduce_smax;
    case AtomicRMWInst::UMin:
      return llvm::Intrinsic::vector_reduce_umin;
    case AtomicRMWInst::UMax:
      return llvm::Intrinsic::vector_reduce_umax;
    default:
      return std::nullopt;
  }
}

// Lanes that update one address can do so in one operation, if their results are unused or follow from a count.
bool CanCombine(const VectorBuilder& builder, const AtomicRMWInst& update) {
  if (!builder.ShapeOf(update.getPointerOperand()).IsUniform() || !ReductionFor(update.getOperation())) return false;
  return update.use_empty() || (ReductionFor(update.getOperation()) == llvm::Intrinsic::vector_reduce_add &&
                                builder.ShapeOf(update.getValOperand()).IsUniform());
}

void EmitCombined(VectorBuilder& builder, AtomicRMWInst& update) {
  const llvm::Intrinsic::ID reduction = *ReductionFor(update.getOperation());
  llvm::Type* type = update.getType();
  Value* identity = builder.Splat(llvm::getReductionIdentity(reduction, type, {}));
  Values operands;
  for (unsigned part = 0; part < builder.parts(); ++part) {
    operands.push_back(builder.Blend(builder.masks()[part], builder.Vector(update.getValOperand(), part), identity));
  }
  Value* all = Join(builder, operands);
  Value* old = EmitScalar(builder, update,
                          {builder.Base(update.getPointerOperand(), 0), builder.CreateUnaryIntrinsic(reduction, all)});
  if (update.use_empty()) return;

  llvm::Type* word = builder.getInt32Ty();
  Value* lane_bits = builder.CreateShl(builder.Splat(builder.getInt32(1)), builder.Progression(builder.getInt32(0), 1));
  Value* lower_lanes = builder.CreateSub(lane_bits, builder.Splat(builder.getInt32(1)));
  Value* in_earlier_parts = builder.getInt32(0);
  builder.DefineVectors(&update, [&](unsigned part) {
    Value* active = builder.CreateZExt(builder.Bits(builder.masks()[part]), word);
    Value* earlier =
        builder.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, builder.CreateAnd(builder.Splat(active), lower_lanes));
    earlier =
        builder.CreateZExtOrTrunc(builder.CreateAdd(earlier, builder.Splat(in_earlier_parts)), builder.Widen(type));
    in_earlier_parts =
        builder.CreateAdd(in_earlier_parts, builder.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, active));
    return llvm::buildAtomicRMWValue(update.getOperation(), builder, builder.Splat(old),
                                     builder.CreateMul(earlier, builder.Vector(update.getValOperand(), part)));
  });
}

Value* EmitPart(VectorBuilder& builder, llvm::Instruction& access, LaneAddresses& addresses, unsigned part) {
  const auto address_of = addresses.ByLane(part);
  const auto emit = [&](Value* lane) {
    Values operands;
    for (const llvm::Use& operand : access.operands()) {
      if (operand.getOperandNo() == PointerIndex(access)) {
        operands.push_back(address_of(lane));
      } else if (builder.ShapeOf(operand).lanes().IsUniform()) {
        operands.push_back(builder.Base(operand, part));
      } else {
        operands.push_back(builder.ExtractLane(builder.Vector(operand, part), lane, operand->getType()));
      }
    }
    return EmitScalar(builder, access, operands);
  };
  Value* mask = builder.masks()[part];
  if (!access.use_empty()) return builder.ForEachLane(mask, access.getType(), emit);
  // The loop would cost more than an unlocked update.
  builder.IfElse(
      IsUncontended(access) ? builder.All(mask) : builder.getFalse(),
      [&]() -> Values {
        for (unsigned lane = 0; lane < builder.lanes(); ++lane) emit(builder.getInt32(lane));
        return {};
      },
      [&]() -> Values {
        builder.ForEachLane(mask, builder.getVoidTy(), emit);
        return {};
      });
  return nullptr;
}

}  // namespace

void WidenByLane(VectorBuilder& builder, llvm::Instruction& access, bool small_buffers) {
  if (builder.lanes() == 1) {
    Values operands;
    for (Value* operand : access.operand_values()) operands.push_back(builder.Base(operand, 0));
    Value* result = EmitScalar(builder, access, operands);
    if (!access.use_empty()) builder.DefineBases(&access, [&](unsigned) { return result; });
    return;
  }
  if (auto* update = llvm::dyn_cast<AtomicRMWInst>(&access); update && CanCombine(builder, *update)) {
    return EmitCombined(builder, *update);
  }
  LaneAddresses addresses(builder, access.getOperand(PointerIndex(access)), small_buffers);
  Values results;
  for (unsigned part = 0; part < builder.parts(); ++part) results.push_back(EmitPart(builder, access, addresses, part));
  if (access.use_empty()) return;
  if (builder.VectorCount(&access) < builder.parts()) {
    // One vector serves all parts, so it must be filled wherever any of them is active.
    for (unsigned part = 1; part < builder.parts(); ++part)
      results[0] = builder.Blend(builder.masks()[part], results[part], results[0]);
  }
  builder.DefineVectors(&access, [&](unsigned part) { return results[part]; });
}

}  // namespace heddle::cpu
