#include "isa_backend/gen/select/values.h"

#include "llvm/IR/Constants.h"

namespace heddle::gen::select {

Type TypeOf(const llvm::Value* value) {
  return value->getType()->isDoubleTy() ? Type::kDF : value->getType()->isFloatTy() ? Type::kF : Type::kD;
}

Fold FoldOf(Type type) {
  return type == Type::kUW   ? kUnsignedWord
         : type == Type::kW  ? kSignedWord
         : type == Type::kUB ? kUnsignedByte
                             : kSignedByte;
}

Ref Values::Define(const llvm::Value* value) {
  return plain_[value] = builder_.Temporary(TypeOf(value), IsScalar(value));
}

void Values::DefineFolded(const llvm::Value* value, const Ref& operand, Fold fold) {
  builder_.Move(Define(value), operand);
  Offer(value, operand, fold);
}

void Values::DefineSaturated(const llvm::Value* value, const Ref& source, Type narrow) {
  const Ref result = builder_.Temporary(Type::kD, IsScalar(value)).As(narrow);
  builder_.Move(result, builder_.InRegister(source)).saturate = true;
  DefineFolded(value, result, FoldOf(narrow));
}

Ref Values::Plain(const llvm::Value* value) const {
  if (const auto* literal = llvm::dyn_cast<llvm::ConstantInt>(value)) return Ref::Dword(literal->getSExtValue());
  if (const auto* literal = llvm::dyn_cast<llvm::ConstantFP>(value)) {
    return Ref::Constant(TypeOf(value), literal->getValue().bitcastToAPInt().getZExtValue());
  }
  return llvm::isa<llvm::Constant>(value) ? Ref::Constant(TypeOf(value), 0) : plain_.lookup(value);
}

Ref Values::Operand(const llvm::Value* value, unsigned folds) const {
  const auto [operand, fold] = folded_.lookup(value);
  return fold & folds ? operand : Plain(value);
}

Ref Values::Integer(const llvm::Value* value, bool is_signed, unsigned position, unsigned other_folds) const {
  unsigned folds = kUnsignedWord | (is_signed ? kSignedWord : kNoFold) | other_folds;
  if (position == 0 || !builder_.generation().has_align1_ternary)
    folds |= kUnsignedByte | (is_signed ? kSignedByte : kNoFold);
  const Ref operand = Operand(value, folds);
  return SizeOf(operand.type) == 4 ? operand.As(is_signed ? Type::kD : Type::kUD) : operand;
}

Ref Values::LowBits(const llvm::Value* value, unsigned bits) const {
  const Ref part = Operand(value, kUnsignedWord | kSignedWord | kUnsignedByte | kSignedByte);
  const bool is_in_dword = part.offset % 4 == 0 && part.pitch == 4;
  return (is_in_dword && SizeOf(part.type) * 8 >= bits ? part : Plain(value)).As(Type::kD);
}

}  // namespace heddle::gen::select
