#include "isa_backend/gen/lowering/expand_integers.h"

#include <bit>

#include "isa_backend/gen/lowering/rewrite.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/DivisionByConstantInfo.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/BypassSlowDivision.h"
#include "llvm/Transforms/Utils/IntegerDivision.h"

namespace heddle::gen::lowering {
namespace {

namespace match = llvm::PatternMatch;
namespace op = llvm::Intrinsic;
using llvm::APInt;
using llvm::Instruction;
using llvm::IRBuilderBase;
using llvm::Value;

constexpr unsigned kDword = 32;

bool IsSignedDivision(const Instruction& instruction) {
  return instruction.getOpcode() == Instruction::SDiv || instruction.getOpcode() == Instruction::SRem;
}
bool IsRemainder(const Instruction& instruction) {
  return instruction.getOpcode() == Instruction::SRem || instruction.getOpcode() == Instruction::URem;
}

Value* MultiplyHigh(IRBuilderBase& builder, Value* x, const APInt& factor, bool is_signed) {
  const unsigned bits = BitsOf(x);
  Value* product = builder.CreateMul(builder.CreateIntCast(x, builder.getIntNTy(2 * bits), is_signed),
                                     builder.getInt(is_signed ? factor.sext(2 * bits) : factor.zext(2 * bits)));
  return builder.CreateTrunc(builder.CreateLShr(product, bits), x->getType());
}

// Granlund and Montgomery's multiplication by the reciprocal.
Value* UnsignedQuotient(IRBuilderBase& builder, Value* x, const APInt& divisor) {
  if (divisor.isPowerOf2()) return builder.CreateLShr(x, divisor.logBase2());
  const unsigned zeros = llvm::computeKnownBits(x, builder.GetInsertBlock()->getDataLayout()).countMinLeadingZeros();
  const auto magic = llvm::UnsignedDivisionByConstantInfo::get(divisor, std::min(zeros, divisor.countl_zero()));
  Value* quotient = MultiplyHigh(builder, builder.CreateLShr(x, magic.PreShift), magic.Magic, false);
  if (magic.IsAdd) quotient = builder.CreateAdd(builder.CreateLShr(builder.CreateSub(x, quotient), 1), quotient);
  return builder.CreateLShr(quotient, magic.PostShift);
}

Value* SignedQuotient(IRBuilderBase& builder, Value* x, const APInt& divisor) {
  const unsigned bits = BitsOf(x);
  if (divisor.abs().isPowerOf2()) {
    Value* bias = builder.CreateAnd(builder.CreateAShr(x, bits - 1), divisor.abs() - 1);
    Value* quotient = builder.CreateAShr(builder.CreateAdd(x, bias), divisor.abs().logBase2());
    return divisor.isNegative() ? builder.CreateNeg(quotient) : quotient;
  }
  const auto magic = llvm::SignedDivisionByConstantInfo::get(divisor);
  Value* quotient = MultiplyHigh(builder, x, magic.Magic, true);
  if (divisor.isNegative() != magic.Magic.isNegative()) {
    quotient = divisor.isNegative() ? builder.CreateSub(quotient, x) : builder.CreateAdd(quotient, x);
  }
  quotient = builder.CreateAShr(quotient, magic.ShiftAmount);
  return builder.CreateAdd(quotient, builder.CreateLShr(quotient, bits - 1));
}

Value* ExpandDivision(IRBuilderBase& builder, llvm::BinaryOperator& division) {
  Value* x = division.getOperand(0);
  Value* y = division.getOperand(1);
  const bool is_signed = IsSignedDivision(division);
  if (BitsOf(x) < kDword) {
    const auto widen = [&](Value* value) { return builder.CreateIntCast(value, builder.getInt32Ty(), is_signed); };
    return builder.CreateTrunc(builder.CreateBinOp(division.getOpcode(), widen(x), widen(y)), x->getType());
  }
  const auto* literal = llvm::dyn_cast<llvm::ConstantInt>(y);
  if (!literal || literal->isZero()) return nullptr;
  Value* quotient = (is_signed ? SignedQuotient : UnsignedQuotient)(builder, x, literal->getValue());
  return IsRemainder(division) ? builder.CreateSub(x, builder.CreateMul(quotient, y)) : quotient;
}

// A loop over the bits, behind a test for operands that fit the hardware's divider.
void ExpandWideDivisions(llvm::Function& function) {
  const auto is_wide = [](const Instruction& instruction) {
    return instruction.isIntDivRem() && BitsOf(&instruction) > kDword;
  };
  if (llvm::none_of(llvm::instructions(function), is_wide)) return;
  const llvm::DenseMap<unsigned, unsigned> narrower = {{2 * kDword, kDword}};
  for (llvm::BasicBlock* block : llvm::to_vector(llvm::make_pointer_range(function)))
    llvm::bypassSlowDivision(block, narrower);
  for (Instruction* instruction :
       llvm::to_vector(llvm::make_pointer_range(llvm::make_filter_range(llvm::instructions(function), is_wide)))) {
    (IsRemainder(*instruction) ? llvm::expandRemainder
                               : llvm::expandDivision)(llvm::cast<llvm::BinaryOperator>(instruction));
  }
}

// The wrapped result, and whether it is wrong.
std::pair<Value*, Value*> WithOverflow(IRBuilderBase& builder, const llvm::BinaryOpIntrinsic& call) {
  Value* a = call.getLHS();
  Value* b = call.getRHS();
  Value* result = builder.CreateBinOp(call.getBinaryOp(), a, b);
  if (call.getBinaryOp() == Instruction::Mul) {
    const auto widen = [&](Value* value) {
      return builder.CreateIntCast(value, builder.getIntNTy(2 * BitsOf(a)), call.isSigned());
    };
    return {result, builder.CreateICmpNE(builder.CreateMul(widen(a), widen(b)), widen(result))};
  }
  const bool adds = call.getBinaryOp() == Instruction::Add;
  if (!call.isSigned()) return {result, adds ? builder.CreateICmpULT(result, a) : builder.CreateICmpULT(a, b)};
  return {result, builder.CreateIsNeg(
                      builder.CreateAnd(builder.CreateXor(a, result), builder.CreateXor(b, adds ? result : a)))};
}

// A dword holds the true result of narrower operands.
Value* SaturateNarrow(IRBuilderBase& builder, const llvm::SaturatingInst& call) {
  const auto widen = [&](Value* value) { return builder.CreateIntCast(value, builder.getInt32Ty(), call.isSigned()); };
  const unsigned bits = BitsOf(&call);
  const APInt least = call.isSigned() ? APInt::getSignedMinValue(bits) : APInt::getZero(bits);
  Value* result = builder.CreateBinOp(call.getBinaryOp(), widen(call.getLHS()), widen(call.getRHS()));
  result = builder.CreateBinaryIntrinsic(op::smax, result, builder.getInt(least.sext(kDword)));
  return builder.CreateTrunc(builder.CreateBinaryIntrinsic(op::smin, result, builder.getInt((~least).zext(kDword))),
                             call.getType(), "", !call.isSigned());
}

// abs_diff of bytes or words.
Value* AsDistance(IRBuilderBase& builder, Instruction& select) {
  llvm::CmpPredicate predicate;
  Value* a = nullptr;
  Value* b = nullptr;
  if (!match::match(&select, match::m_Select(match::m_ICmp(predicate, match::m_Value(a), match::m_Value(b)),
                                             match::m_Sub(match::m_Deferred(a), match::m_Deferred(b)),
                                             match::m_Sub(match::m_Deferred(b), match::m_Deferred(a)))) ||
      BitsOf(a) >= kDword || !llvm::ICmpInst::isGT(predicate)) {
    return nullptr;
  }
  const auto widen = [&](Value* value) {
    return builder.CreateIntCast(value, builder.getInt32Ty(), llvm::ICmpInst::isSigned(predicate));
  };
  return builder.CreateTrunc(
      builder.CreateBinaryIntrinsic(op::abs, builder.CreateSub(widen(a), widen(b)), builder.getFalse()), a->getType(),
      "", true);
}

Value* Saturate(IRBuilderBase& builder, const llvm::SaturatingInst& call) {
  if (BitsOf(&call) <= kDword / 2) return SaturateNarrow(builder, call);
  const auto [result, overflows] = WithOverflow(builder, call);
  const unsigned bits = BitsOf(result);
  Value* limit = IntLike(result, call.getBinaryOp() == Instruction::Add ? -1 : 0);
  if (call.isSigned())
    limit = builder.CreateXor(builder.CreateAShr(call.getLHS(), bits - 1), APInt::getSignedMaxValue(bits));
  return builder.CreateSelect(overflows, limit, result);
}

Value* FunnelShift(IRBuilderBase& builder, const llvm::IntrinsicInst& call) {
  Value* high = call.getArgOperand(0);
  Value* low = call.getArgOperand(1);
  const unsigned bits = BitsOf(high);
  Value* amount = builder.CreateURem(call.getArgOperand(2), IntLike(high, bits));
  const bool left = call.getIntrinsicID() == op::fshl;
  // A shift by the whole width is undefined, so an unknown complement takes two steps.
  const auto shift_back = [&](Instruction::BinaryOps shift, Value* value) {
    const auto* literal = llvm::dyn_cast<llvm::ConstantInt>(amount);
    if (literal && !literal->isZero())
      return builder.CreateBinOp(shift, value, IntLike(high, bits - literal->getZExtValue()));
    return builder.CreateBinOp(shift, builder.CreateBinOp(shift, value, IntLike(high, 1)),
                               builder.CreateSub(IntLike(high, bits - 1), amount));
  };
  return left ? builder.CreateOr(builder.CreateShl(high, amount), shift_back(Instruction::LShr, low))
              : builder.CreateOr(shift_back(Instruction::Shl, high), builder.CreateLShr(low, amount));
}

Value* SwapBytes(IRBuilderBase& builder, Value* x) {
  Value* swapped = IntLike(x, 0);
  for (unsigned low = 0; low < BitsOf(x); low += 8) {
    swapped = builder.CreateOr(
        builder.CreateShl(builder.CreateAnd(builder.CreateLShr(x, low), 0xff), BitsOf(x) - 8 - low), swapped);
  }
  return swapped;
}

Value* CallBitIntrinsic(IRBuilderBase& builder, op::ID id, Value* x) {
  return id == op::ctlz || id == op::cttz ? builder.CreateBinaryIntrinsic(id, x, builder.getFalse())
                                          : builder.CreateUnaryIntrinsic(id, x);
}

// ctlz, cttz, ctpop or bitreverse of any other width: widened to a power of two, then halved down to dwords.
Value* ExpandBitIntrinsic(IRBuilderBase& builder, op::ID id, Value* x) {
  const unsigned bits = BitsOf(x);
  if (const unsigned whole = std::max(std::bit_ceil(bits), kDword); whole != bits) {
    Value* wide = builder.CreateZExt(x, builder.getIntNTy(whole));
    if (id == op::cttz) wide = builder.CreateOr(wide, APInt::getOneBitSet(whole, bits));
    wide = CallBitIntrinsic(builder, id, wide);
    if (id == op::ctlz) wide = builder.CreateSub(wide, IntLike(wide, whole - bits));
    if (id == op::bitreverse) wide = builder.CreateLShr(wide, whole - bits);
    return builder.CreateTrunc(wide, x->getType());
  }
  llvm::Type* half = builder.getIntNTy(bits / 2);
  Value* low = CallBitIntrinsic(builder, id, builder.CreateTrunc(x, half));
  Value* high = CallBitIntrinsic(builder, id, builder.CreateTrunc(builder.CreateLShr(x, bits / 2), half));
  const auto widen = [&](Value* value) { return builder.CreateZExt(value, x->getType()); };
  if (id == op::bitreverse) return builder.CreateOr(builder.CreateShl(widen(low), bits / 2), widen(high));
  Value* sum = builder.CreateAdd(low, high);
  Value* first = id == op::ctlz ? high : low;
  return widen(
      id == op::ctpop ? sum : builder.CreateSelect(builder.CreateICmpEQ(first, IntLike(first, bits / 2)), sum, first));
}

Value* ExpandExtremum(IRBuilderBase& builder, const llvm::MinMaxIntrinsic& call) {
  Value* a = call.getLHS();
  Value* b = call.getRHS();
  if (BitsOf(a) > kDword) return builder.CreateSelect(builder.CreateICmp(call.getPredicate(), a, b), a, b);
  const auto widen = [&](Value* value) { return builder.CreateIntCast(value, builder.getInt32Ty(), call.isSigned()); };
  return builder.CreateTrunc(builder.CreateBinaryIntrinsic(call.getIntrinsicID(), widen(a), widen(b)), a->getType(), "",
                             !call.isSigned());
}

Value* ExpandIntrinsic(IRBuilderBase& builder, llvm::IntrinsicInst& call, const hw::Generation& generation) {
  const bool is_dword = call.getType()->isIntegerTy(kDword);
  if (const auto* saturating = llvm::dyn_cast<llvm::SaturatingInst>(&call)) return Saturate(builder, *saturating);
  if (const auto* extremum = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&call))
    return is_dword ? nullptr : ExpandExtremum(builder, *extremum);
  if (const auto* checked = llvm::dyn_cast<llvm::WithOverflowInst>(&call)) {
    const auto [result, overflows] = WithOverflow(builder, *checked);
    return builder.CreateInsertValue(builder.CreateInsertValue(llvm::PoisonValue::get(call.getType()), result, 0),
                                     overflows, 1);
  }
  if (const auto* order = llvm::dyn_cast<llvm::CmpIntrinsic>(&call)) {
    const auto is = [&](llvm::CmpInst::Predicate predicate) {
      return builder.CreateZExt(builder.CreateICmp(predicate, order->getLHS(), order->getRHS()), call.getType());
    };
    return builder.CreateSub(is(order->getGTPredicate()), is(order->getLTPredicate()));
  }
  switch (const op::ID id = call.getIntrinsicID()) {
    case op::abs: {
      Value* x = call.getArgOperand(0);
      return is_dword ? nullptr : builder.CreateSelect(builder.CreateIsNeg(x), builder.CreateNeg(x), x);
    }
    case op::fshl:
    case op::fshr:
      return is_dword && generation.has_rotate && call.getArgOperand(0) == call.getArgOperand(1)
                 ? nullptr
                 : FunnelShift(builder, call);
    case op::bswap:
      return SwapBytes(builder, call.getArgOperand(0));
    case op::ctlz:
    case op::cttz:
    case op::ctpop:
    case op::bitreverse:
      return is_dword ? nullptr : ExpandBitIntrinsic(builder, id, call.getArgOperand(0));
    default:
      return nullptr;
  }
}

}  // namespace

void ExpandIntegerOperations(llvm::Function& function, const hw::Generation& generation) {
  const auto expand = [&](IRBuilderBase& builder, Instruction& instruction) -> Value* {
    if (llvm::isa<llvm::FreezeInst>(instruction)) {
      Value* operand = instruction.getOperand(0);
      return llvm::isa<llvm::UndefValue>(operand) ? llvm::Constant::getNullValue(operand->getType()) : operand;
    }
    if (auto* part = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction)) {
      return llvm::FindInsertedValue(part->getAggregateOperand(), part->getIndices());
    }
    if (llvm::isa<llvm::SelectInst>(instruction)) return AsDistance(builder, instruction);
    if (instruction.isIntDivRem()) return ExpandDivision(builder, llvm::cast<llvm::BinaryOperator>(instruction));
    auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    return call ? ExpandIntrinsic(builder, *call, generation) : nullptr;
  };
  Rewrite(function, expand);
  ExpandWideDivisions(function);
  Rewrite(function, expand);
}

}  // namespace heddle::gen::lowering
