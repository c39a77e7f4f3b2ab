#include "isa_backend/gen/lowering/split_integers.h"

#include "isa_backend/gen/lowering/limbs.h"
#include "isa_backend/gen/lowering/native.h"
#include "isa_backend/ir/primitives.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Support/ScopedPrinter.h"

namespace heddle::gen::lowering {
namespace {

using llvm::Instruction;
using llvm::Value;

constexpr unsigned kPointerBits = 64;

bool NeedsSplit(const Value* value) {
  const llvm::Type* type = value->getType();
  return type->isPointerTy() || type->isHalfTy() ||
         (type->isIntegerTy() && !type->isIntegerTy(1) && !type->isIntegerTy(kLimbBits));
}

unsigned WidthOf(const Value* value) {
  return value->getType()->isPointerTy() ? kPointerBits : value->getType()->getScalarSizeInBits();
}

class Splitter {
 public:
  explicit Splitter(llvm::Function& function)
      : function_(function),
        layout_(function.getDataLayout()),
        builder_(function.getContext(), llvm::InstSimplifyFolder(layout_)),
        arithmetic_(builder_) {}

  absl::Status Run() {
    std::vector<Instruction*> originals;
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function_)) {
      for (Instruction& instruction : *block) {
        const bool reads_split =
            !llvm::isa<llvm::CallInst>(instruction) && llvm::any_of(instruction.operand_values(), NeedsSplit);
        if (NeedsSplit(&instruction) || reads_split) originals.push_back(&instruction);
      }
    }
    for (Instruction* instruction : originals) {
      builder_.SetInsertPoint(instruction);
      const Limbs limbs = Split(*instruction);
      if (limbs.empty())
        return absl::UnimplementedError("Intel GPUs have no code for " + llvm::to_string(*instruction));
      Record(*instruction, limbs);
    }
    CompletePhis();
    std::erase_if(originals, [](const Instruction* instruction) { return llvm::isa<llvm::CallInst>(instruction); });
    for (Instruction* instruction : originals) instruction->dropAllReferences();
    for (Instruction* instruction : originals) {
      // Only hints to the optimiser can still refer to it.
      instruction->replaceAllUsesWith(llvm::PoisonValue::get(instruction->getType()));
      instruction->eraseFromParent();
    }
    return absl::OkStatus();
  }

 private:
  // What is known about the whole is often lost on the parts, such as that a sum has no carry.
  void Record(Instruction& instruction, Limbs limbs) {
    if (!NeedsSplit(&instruction)) return instruction.replaceAllUsesWith(limbs.front());
    if (limbs.size() > 1 && instruction.getType()->isIntegerTy()) {
      const unsigned bits = llvm::computeKnownBits(&instruction, layout_).countMaxActiveBits();
      std::fill(limbs.begin() + llvm::divideCeil(bits, kLimbBits), limbs.end(), builder_.getInt32(0));
    }
    limbs_[&instruction] = std::move(limbs);
  }

  // The bits of a value of any type.
  Limbs Of(Value* value) {
    if (const auto found = limbs_.find(value); found != limbs_.end()) return found->second;
    if (const auto* literal = llvm::dyn_cast<llvm::ConstantInt>(value))
      return arithmetic_.Constant(literal->getValue());
    if (const auto* literal = llvm::dyn_cast<llvm::ConstantFP>(value))
      return arithmetic_.Constant(literal->getValue().bitcastToAPInt());
    if (llvm::isa<llvm::Constant>(value)) return arithmetic_.Constant(llvm::APInt::getZero(WidthOf(value)));
    llvm::Type* dword = builder_.getInt32Ty();
    if (!value->getType()->isDoubleTy()) return {builder_.CreateZExt(value, dword)};
    return {CallNative(builder_, Native::kDoubleLow, dword, value),
            CallNative(builder_, Native::kDoubleHigh, dword, value)};
  }

  Limbs Resized(Value* value, unsigned bits, bool is_signed) {
    if (is_signed && value->getType()->isIntegerTy(1)) {
      return arithmetic_.Resize(
          Limbs(llvm::divideCeil(bits, kLimbBits), builder_.CreateSExt(value, builder_.getInt32Ty())),
          llvm::alignTo(bits, kLimbBits), bits, false);
    }
    return arithmetic_.Resize(Of(value), WidthOf(value), bits, is_signed);
  }

  Limbs SplitCast(llvm::CastInst& cast) {
    switch (cast.getOpcode()) {
      case Instruction::SIToFP:
      case Instruction::UIToFP:
      case Instruction::FPToSI:
      case Instruction::FPToUI:
        return {};
      default:
        break;
    }
    if (const auto* narrowing = llvm::dyn_cast<llvm::TruncInst>(&cast);
        narrowing && narrowing->hasNoUnsignedWrap() && !cast.getType()->isIntegerTy(1)) {
      return Resized(cast.getOperand(0), llvm::alignTo(WidthOf(&cast), kLimbBits), false);  // There is nothing to mask.
    }
    Limbs limbs = Resized(cast.getOperand(0), WidthOf(&cast), cast.getOpcode() == Instruction::SExt);
    if (cast.getType()->isIntegerTy(1)) return {builder_.CreateIsNotNull(limbs.front())};
    if (cast.getType()->isDoubleTy()) return {CallNative(builder_, Native::kMakeDouble, cast.getType(), limbs)};
    return limbs;
  }

  Limbs SplitBinary(llvm::BinaryOperator& operation) {
    if (operation.isIntDivRem() || !operation.getType()->isIntegerTy()) return {};
    const Limbs a = Of(operation.getOperand(0));
    const Limbs b = Of(operation.getOperand(1));
    const auto is_signed_dword = [&](const Value* value) {
      return llvm::ComputeMaxSignificantBits(value, layout_) <= kLimbBits;
    };
    if (operation.getOpcode() == Instruction::Mul && WidthOf(&operation) == 2 * kLimbBits &&
        llvm::all_of(operation.operand_values(), is_signed_dword)) {
      return arithmetic_.MultiplySigned(a[0], b[0]);
    }
    return arithmetic_.Apply(operation.getOpcode(), a, b, WidthOf(&operation));
  }

  Limbs SplitAddress(llvm::GetElementPtrInst& step) {
    llvm::SmallMapVector<Value*, llvm::APInt, 4> indices;
    llvm::APInt constant(kPointerBits, 0);
    step.collectOffset(layout_, kPointerBits, indices, constant);
    Limbs address =
        arithmetic_.Apply(Instruction::Add, Of(step.getPointerOperand()), arithmetic_.Constant(constant), kPointerBits);
    for (const auto& [index, scale] : indices) {
      const bool shifts = scale.isPowerOf2();
      const Limbs term = arithmetic_.Apply(
          shifts ? Instruction::Shl : Instruction::Mul, Resized(index, kPointerBits, true),
          arithmetic_.Constant(shifts ? llvm::APInt(kPointerBits, scale.logBase2()) : scale), kPointerBits);
      address = arithmetic_.Apply(Instruction::Add, address, term, kPointerBits);
    }
    return address;
  }

  // Local and group ids, and the offset of the thread's private memory, fit 32 bits.
  Limbs SplitPrimitive(llvm::CallInst& call) {
    if (!ir::CalledPrimitive(call)) return {};
    builder_.SetInsertPoint(call.getNextNode());
    if (call.getType()->isPointerTy())
      return {builder_.CreatePtrToInt(&call, builder_.getInt32Ty()), builder_.getInt32(kPrivatePointerTag)};
    return {builder_.CreateTrunc(&call, builder_.getInt32Ty()), builder_.getInt32(0)};
  }

  // Empty for an instruction that should have been expanded.
  Limbs Split(Instruction& instruction) {
    if (auto* cast = llvm::dyn_cast<llvm::CastInst>(&instruction)) return SplitCast(*cast);
    if (auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(&instruction)) return SplitBinary(*operation);
    if (auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction)) return SplitAddress(*step);
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) return SplitPrimitive(*call);
    if (auto* compare = llvm::dyn_cast<llvm::ICmpInst>(&instruction)) {
      return {arithmetic_.Compare(compare->getPredicate(), Of(compare->getOperand(0)), Of(compare->getOperand(1)),
                                  WidthOf(compare->getOperand(0)))};
    }
    Limbs limbs;
    if (auto* select = llvm::dyn_cast<llvm::SelectInst>(&instruction)) {
      for (const auto [yes, no] : llvm::zip(Of(select->getTrueValue()), Of(select->getFalseValue()))) {
        limbs.push_back(builder_.CreateSelect(select->getCondition(), yes, no));
      }
    } else if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
      // The simplifier would draw conclusions from a phi that has no operands yet.
      builder_.SetInsertPoint(phi->getParent()->getFirstInsertionPt());
      for (unsigned low = 0; low < WidthOf(phi); low += kLimbBits) {
        limbs.push_back(builder_.CreateFreeze(llvm::PoisonValue::get(builder_.getInt32Ty())));
      }
      phis_.emplace_back(phi, limbs);
    }
    return limbs;
  }

  void CompletePhis() {
    std::vector<std::pair<Value*, llvm::PHINode*>> replacements;
    for (const auto& [phi, placeholders] : phis_) {
      builder_.SetInsertPoint(phi);
      for (const auto [index, placeholder] : llvm::enumerate(placeholders)) {
        llvm::PHINode* part = builder_.CreatePHI(placeholder->getType(), phi->getNumIncomingValues());
        for (const auto [block, value] : llvm::zip(phi->blocks(), phi->incoming_values()))
          part->addIncoming(Of(value)[index], block);
        replacements.emplace_back(placeholder, part);
      }
    }
    for (const auto& [placeholder, part] : replacements) {
      placeholder->replaceAllUsesWith(part);
      llvm::cast<Instruction>(placeholder)->eraseFromParent();
    }
  }

  llvm::Function& function_;
  const llvm::DataLayout& layout_;
  llvm::IRBuilder<llvm::InstSimplifyFolder> builder_;
  LimbArithmetic arithmetic_;
  llvm::DenseMap<const Value*, Limbs> limbs_;
  std::vector<std::pair<llvm::PHINode*, Limbs>> phis_;
};

}  // namespace

absl::Status SplitIntegers(llvm::Function& function) { return Splitter(function).Run(); }

}  // namespace heddle::gen::lowering
