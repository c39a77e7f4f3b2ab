#include "isa_backend/gen/lowering/limbs.h"

#include "isa_backend/gen/lowering/native.h"
#include "llvm/IR/PatternMatch.h"

namespace heddle::gen::lowering {
namespace {

using llvm::Instruction;
using llvm::Value;

bool IsZero(Value* value) { return llvm::PatternMatch::match(value, llvm::PatternMatch::m_Zero()); }

}  // namespace

Limbs LimbArithmetic::Constant(const llvm::APInt& value) {
  Limbs limbs;
  for (unsigned low = 0; low < value.getBitWidth(); low += kLimbBits)
    limbs.push_back(builder_.getInt(value.lshr(low).zextOrTrunc(kLimbBits)));
  return limbs;
}

Limbs LimbArithmetic::Resize(Limbs value, unsigned from, unsigned to, bool is_signed) {
  Value* fill = Zero();
  if (is_signed && to > from) {
    const unsigned unused = -from % kLimbBits;
    value.back() = builder_.CreateAShr(builder_.CreateShl(value.back(), unused), unused);
    fill = builder_.CreateAShr(value.back(), kLimbBits - 1);
  }
  value.resize(llvm::divideCeil(to, kLimbBits), fill);
  if (is_signed || to < from) value.back() = builder_.CreateAnd(value.back(), UINT32_MAX >> -to % kLimbBits);
  return value;
}

Limbs LimbArithmetic::Add(const Limbs& a, const Limbs& b, bool subtract) {
  const auto step = [&](Value* x, Value* y) { return subtract ? builder_.CreateSub(x, y) : builder_.CreateAdd(x, y); };
  const auto wraps = [&](Value* x, Value* y, Value* result) {
    return subtract ? builder_.CreateICmpULT(x, y) : builder_.CreateICmpULT(result, y);
  };
  Limbs sum;
  Value* carry = builder_.getFalse();
  for (size_t i = 0; i < a.size(); ++i) {
    Value* partial = step(a[i], b[i]);
    Value* one = builder_.CreateZExt(carry, partial->getType());
    sum.push_back(step(partial, one));
    if (i + 1 < a.size()) carry = builder_.CreateOr(wraps(a[i], b[i], partial), wraps(partial, one, sum.back()));
  }
  return sum;
}

Limbs LimbArithmetic::Multiply(const Limbs& a, const Limbs& b) {
  Limbs product(a.size(), Zero());
  for (size_t i = 0; i < a.size(); ++i) {
    Limbs lows(a.size(), Zero());
    Limbs highs(a.size(), Zero());
    for (size_t j = 0; i + j < a.size(); ++j) {
      if (IsZero(a[i]) || IsZero(b[j])) continue;
      lows[i + j] = builder_.CreateMul(a[i], b[j]);
      if (i + j + 1 < a.size())
        highs[i + j + 1] = CallNative(builder_, Native::kMultiplyHighUnsigned, a[i]->getType(), {a[i], b[j]});
    }
    product = Add(Add(product, lows, false), highs, false);
  }
  return product;
}

Limbs LimbArithmetic::MultiplySigned(Value* a, Value* b) {
  return {builder_.CreateMul(a, b), CallNative(builder_, Native::kMultiplyHighSigned, a->getType(), {a, b})};
}

// First by whole limbs, one stage for each bit of the amount, and then within the limbs.
Limbs LimbArithmetic::Shift(Instruction::BinaryOps opcode, Limbs value, Value* amount) {
  if (value.size() == 1) return {builder_.CreateBinOp(opcode, value[0], amount)};
  const bool left = opcode == Instruction::Shl;
  Value* fill = opcode == Instruction::AShr ? builder_.CreateAShr(value.back(), kLimbBits - 1) : Zero();
  // From here on, bits move towards the first limb.
  if (left) std::ranges::reverse(value);
  for (size_t distance = 1; distance < value.size(); distance *= 2) {
    Value* moves = builder_.CreateIsNotNull(builder_.CreateAnd(amount, distance * kLimbBits));
    for (size_t i = 0; i < value.size(); ++i) {
      value[i] = builder_.CreateSelect(moves, i + distance < value.size() ? value[i + distance] : fill, value[i]);
    }
  }
  amount = builder_.CreateAnd(amount, kLimbBits - 1);
  const Instruction::BinaryOps forth = left ? Instruction::Shl : Instruction::LShr;
  const Instruction::BinaryOps back = left ? Instruction::LShr : Instruction::Shl;
  for (size_t i = 0; i + 1 < value.size() && !IsZero(amount); ++i) {
    // A shift by 32 is undefined, so an unknown one takes two steps.
    const unsigned first = llvm::isa<llvm::Constant>(amount) ? 0 : 1;
    Value* entering = builder_.CreateBinOp(back, builder_.CreateBinOp(back, value[i + 1], builder_.getInt32(first)),
                                           builder_.CreateSub(builder_.getInt32(kLimbBits - first), amount));
    value[i] = builder_.CreateOr(builder_.CreateBinOp(forth, value[i], amount), entering);
  }
  value.back() = builder_.CreateBinOp(opcode, value.back(), amount);
  if (left) std::ranges::reverse(value);
  return value;
}

Limbs LimbArithmetic::Apply(Instruction::BinaryOps opcode, const Limbs& a, const Limbs& b, unsigned bits) {
  const unsigned whole = a.size() * kLimbBits;
  const auto wrap = [&](const Limbs& result) { return Resize(result, whole, bits, false); };
  switch (opcode) {
    case Instruction::Add:
    case Instruction::Sub:
      return wrap(Add(a, b, opcode == Instruction::Sub));
    case Instruction::Mul:
      return wrap(Multiply(a, b));
    case Instruction::Shl:
      return wrap(Shift(opcode, a, b[0]));
    case Instruction::LShr:
      return Shift(opcode, a, b[0]);
    case Instruction::AShr:
      return wrap(Shift(opcode, Resize(a, bits, whole, true), b[0]));
    default: {
      Limbs result;
      for (size_t i = 0; i < a.size(); ++i) result.push_back(builder_.CreateBinOp(opcode, a[i], b[i]));
      return result;
    }
  }
}

Value* LimbArithmetic::Compare(llvm::CmpInst::Predicate predicate, Limbs a, Limbs b, unsigned bits) {
  using llvm::ICmpInst;
  if (ICmpInst::isSigned(predicate)) {
    a = Resize(a, bits, a.size() * kLimbBits, true);
    b = Resize(b, bits, b.size() * kLimbBits, true);
  }
  // Only the last limb has a sign.
  const auto on_limb = [&](size_t i) {
    return i + 1 == a.size() ? predicate : ICmpInst::getUnsignedPredicate(predicate);
  };
  Value* result = builder_.CreateICmp(on_limb(0), a[0], b[0]);
  for (size_t i = 1; i < a.size(); ++i) {
    if (predicate == ICmpInst::ICMP_NE) {
      result = builder_.CreateOr(result, builder_.CreateICmpNE(a[i], b[i]));
      continue;
    }
    result = builder_.CreateAnd(result, builder_.CreateICmpEQ(a[i], b[i]));
    if (predicate != ICmpInst::ICMP_EQ)
      result = builder_.CreateOr(result, builder_.CreateICmp(ICmpInst::getStrictPredicate(on_limb(i)), a[i], b[i]));
  }
  return result;
}

}  // namespace heddle::gen::lowering
