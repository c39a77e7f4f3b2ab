#include "isa_backend/gen/lowering/expand_floats.h"

#include <cmath>
#include <tuple>

#include "isa_backend/gen/lowering/float_division.h"
#include "isa_backend/gen/lowering/native.h"
#include "isa_backend/gen/lowering/rewrite.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

namespace heddle::gen::lowering {
namespace {

namespace match = llvm::PatternMatch;
namespace op = llvm::Intrinsic;
using llvm::APInt;
using llvm::Instruction;
using llvm::IRBuilderBase;
using llvm::Value;

constexpr unsigned kDword = 32;
// The errors in ulp, as far as OpenCL's bounds go, of ApproximateQuotient, and of CloseQuotient and the hardware's
// root.
constexpr float kApproximateUlps = 2.5;
constexpr float kCloseUlps = 1;

bool IsHalf(const Value* value) { return value->getType()->isHalfTy(); }

bool MayApproximate(const Instruction& instruction, float ulps = kApproximateUlps) {
  return instruction.getType()->isFloatTy() && (instruction.hasApproxFunc() || instruction.hasAllowReciprocal() ||
                                                llvm::cast<llvm::FPMathOperator>(instruction).getFPAccuracy() >= ulps);
}

// Null for an operation that the hardware does not have for halves that lie a dword apart.
Value* ComputeHalves(IRBuilderBase& builder, Instruction& instruction) {
  if (!IsHalf(&instruction)) return nullptr;
  const auto call = [&](Native native, Value* a, Value* b) {
    Value* bits =
        CallNative(builder, native, builder.getInt32Ty(), {ToDwords(builder, a).front(), ToDwords(builder, b).front()});
    return FromDwords(builder, bits, a->getType());
  };
  const auto operand = [&](unsigned index) { return instruction.getOperand(index); };
  switch (instruction.getOpcode()) {
    case Instruction::FAdd:
      return call(Native::kHalfAdd, operand(0), operand(1));
    case Instruction::FSub:
      return call(Native::kHalfSubtract, operand(0), operand(1));
    case Instruction::FMul:
      return call(Native::kHalfMultiply, operand(0), operand(1));
    case Instruction::Call:
      break;
    default:
      return nullptr;
  }
  const op::ID id = llvm::cast<llvm::CallInst>(instruction).getIntrinsicID();
  if (id == op::fmuladd) return call(Native::kHalfAdd, call(Native::kHalfMultiply, operand(0), operand(1)), operand(2));
  if (id == op::minnum) return call(Native::kHalfMinimum, operand(0), operand(1));
  return id == op::maxnum ? call(Native::kHalfMaximum, operand(0), operand(1)) : nullptr;
}

// Rounding to odd first keeps the second rounding right.
Value* NarrowToOdd(IRBuilderBase& builder, Value* x) {
  Value* nearest = builder.CreateFPTrunc(x, builder.getFloatTy());
  Value* back = builder.CreateFPExt(nearest, x->getType());
  Value* went_up = builder.CreateFCmpOGT(Magnitude(builder, back), Magnitude(builder, x));
  Value* bits = builder.CreateAdd(AsBits(builder, nearest), builder.CreateSExt(went_up, builder.getInt32Ty()));
  bits = builder.CreateOr(bits, builder.CreateZExt(builder.CreateFCmpUNE(back, x), builder.getInt32Ty()));
  return builder.CreateBitCast(bits, builder.getFloatTy());
}

// A float has more than twice a half's bits, so rounding twice gives the same as rounding once.
Value* ComputeHalvesAsFloats(IRBuilderBase& builder, Instruction& instruction) {
  llvm::Type* single = builder.getFloatTy();
  Value* x = instruction.getOperand(0);
  if (llvm::isa<llvm::FPExtInst>(instruction)) {
    Value* bits = builder.CreateZExt(AsBits(builder, x), builder.getInt32Ty());
    return builder.CreateFPExt(CallNative(builder, Native::kHalfToFloat, single, bits), instruction.getType());
  }
  if (llvm::isa<llvm::FPTruncInst>(instruction)) {
    Value* bits = CallNative(builder, Native::kFloatToHalf, builder.getInt32Ty(),
                             x->getType() == single ? x : NarrowToOdd(builder, x));
    return builder.CreateBitCast(builder.CreateTrunc(bits, builder.getInt16Ty()), instruction.getType());
  }
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  llvm::SmallVector<Value*, 3> operands;
  for (Value* operand : call ? call->args() : instruction.operands())
    operands.push_back(IsHalf(operand) ? builder.CreateFPExt(operand, single) : operand);
  llvm::Type* type = IsHalf(&instruction) ? single : instruction.getType();

  Value* result = nullptr;
  if (call) {
    result = builder.CreateIntrinsic(type, call->getIntrinsicID(), operands);
  } else if (const auto* cast = llvm::dyn_cast<llvm::CastInst>(&instruction)) {
    result = builder.CreateCast(cast->getOpcode(), operands[0], type);
  } else if (const auto* compare = llvm::dyn_cast<llvm::FCmpInst>(&instruction)) {
    result = builder.CreateFCmp(compare->getPredicate(), operands[0], operands[1]);
  } else {
    result = builder.CreateNAryOp(instruction.getOpcode(), operands);
  }
  return IsHalf(&instruction) ? builder.CreateFPTrunc(result, instruction.getType()) : result;
}

Value* ExpandDivision(IRBuilderBase& builder, Instruction& division) {
  Value* a = division.getOperand(0);
  Value* b = division.getOperand(1);
  const bool is_reciprocal = match::match(a, match::m_FPOne());
  Value* square = nullptr;
  if (is_reciprocal && match::match(b, match::m_Sqrt(match::m_Value(square))) &&
      MayApproximate(*llvm::cast<Instruction>(b))) {
    return CallNative(builder, Native::kReciprocalRoot, a->getType(), square);
  }
  if (!MayApproximate(division))
    return (MayApproximate(division, kCloseUlps) ? CloseQuotient : ExactQuotient)(builder, a, b);
  if (const auto* literal = llvm::dyn_cast<llvm::ConstantFP>(b)) {
    const llvm::APFloat reciprocal = llvm::APFloat(1.0f) / literal->getValue();
    if (reciprocal.isNormal()) return builder.CreateFMul(a, llvm::ConstantFP::get(a->getType(), reciprocal));
  }
  if (!is_reciprocal && !division.hasAllowReciprocal()) return ApproximateQuotient(builder, a, b);
  Value* reciprocal = CallNative(builder, Native::kReciprocal, a->getType(), b);
  return is_reciprocal ? reciprocal : builder.CreateFMul(a, reciprocal);
}

// The hardware's comparisons are false for a NaN, except that it is not equal to anything.
Value* ExpandComparison(IRBuilderBase& builder, llvm::FCmpInst& compare) {
  using enum llvm::CmpInst::Predicate;
  Value* a = compare.getOperand(0);
  Value* b = compare.getOperand(1);
  switch (const llvm::CmpInst::Predicate predicate = compare.getPredicate()) {
    case FCMP_FALSE:
      return builder.getFalse();
    case FCMP_ORD:
      return builder.CreateAnd(builder.CreateFCmpOEQ(a, a), builder.CreateFCmpOEQ(b, b));
    case FCMP_ONE:
      return builder.CreateOr(builder.CreateFCmpOLT(a, b), builder.CreateFCmpOGT(a, b));
    default:
      if (predicate == FCMP_UNE || llvm::CmpInst::isOrdered(predicate)) return nullptr;
      return builder.CreateNot(builder.CreateFCmp(compare.getInversePredicate(), a, b));
  }
}

// One instruction in place of two. It may take either of two zeros, but the greater is the first on a tie.
Value* AsExtremum(IRBuilderBase& builder, Instruction& select) {
  llvm::CmpPredicate predicate;
  Value* x = nullptr;
  Value* bound = nullptr;
  if (!match::match(&select, match::m_Select(match::m_FCmp(predicate, match::m_Value(x), match::m_Value(bound)),
                                             match::m_Deferred(x), match::m_Deferred(bound))) ||
      !match::match(bound, match::m_Finite())) {
    return nullptr;
  }
  if (predicate == llvm::CmpInst::FCMP_OGT && !match::match(bound, match::m_NegZeroFP()))
    return builder.CreateMaxNum(bound, x);
  return predicate == llvm::CmpInst::FCMP_OLT && !match::match(bound, match::m_AnyZeroFP())
             ? builder.CreateMinNum(x, bound)
             : nullptr;
}

Value* FromUnsignedLong(IRBuilderBase& builder, Value* x, llvm::Type* type) {
  const auto half = [&](Value* value, unsigned shift) {
    return builder.CreateTrunc(builder.CreateLShr(value, shift), builder.getInt32Ty());
  };
  if (type->isDoubleTy()) {
    return Fma(builder, builder.CreateUIToFP(half(x, kDword), type), llvm::ConstantFP::get(type, 0x1p32),
               builder.CreateUIToFP(half(x, 0), type));
  }
  // The leading 32 bits, with a last one that says whether any others are set.
  Value* zeros = builder.CreateBinaryIntrinsic(op::ctlz, half(x, kDword), builder.getFalse());
  Value* shifted = builder.CreateShl(x, builder.CreateZExt(zeros, x->getType()));
  Value* leading = builder.CreateOr(half(shifted, kDword),
                                    builder.CreateBinaryIntrinsic(op::umin, half(shifted, 0), builder.getInt32(1)));
  Value* scale = builder.CreateSub(AsBits(builder, llvm::ConstantFP::get(type, 0x1p32)), builder.CreateShl(zeros, 23));
  return builder.CreateFMul(builder.CreateUIToFP(leading, type), builder.CreateBitCast(scale, type));
}

Value* ExpandFromInteger(IRBuilderBase& builder, llvm::CastInst& cast) {
  Value* x = cast.getOperand(0);
  const bool is_signed = cast.getOpcode() == Instruction::SIToFP;
  const llvm::DataLayout& layout = cast.getDataLayout();
  if (BitsOf(x) == kDword || BitsOf(x) > 2 * kDword) return nullptr;
  const unsigned needed =
      is_signed ? llvm::ComputeMaxSignificantBits(x, layout) : llvm::computeKnownBits(x, layout).countMaxActiveBits();
  if (needed <= kDword)
    return builder.CreateCast(cast.getOpcode(), builder.CreateIntCast(x, builder.getInt32Ty(), is_signed),
                              cast.getType());
  x = builder.CreateIntCast(x, builder.getInt64Ty(), is_signed);
  if (!is_signed) return FromUnsignedLong(builder, x, cast.getType());
  Value* magnitude =
      FromUnsignedLong(builder, builder.CreateBinaryIntrinsic(op::abs, x, builder.getFalse()), cast.getType());
  return builder.CreateSelect(builder.CreateIsNeg(x), builder.CreateFNeg(magnitude), magnitude);
}

Value* ExpandToInteger(IRBuilderBase& builder, llvm::CastInst& cast) {
  Value* x = cast.getOperand(0);
  if (BitsOf(&cast) == kDword || BitsOf(&cast) > 2 * kDword) return nullptr;
  if (BitsOf(&cast) < kDword)
    return builder.CreateTrunc(builder.CreateCast(cast.getOpcode(), x, builder.getInt32Ty()), cast.getType());
  Value* magnitude = Magnitude(builder, x);
  Value* high = builder.CreateUnaryIntrinsic(op::floor, builder.CreateFMul(magnitude, FloatLike(x, 0x1p-32)));
  const auto convert = [&](Value* half) {
    return builder.CreateZExt(builder.CreateFPToUI(half, builder.getInt32Ty()), builder.getInt64Ty());
  };
  Value* result = builder.CreateOr(builder.CreateShl(convert(high), kDword),
                                   convert(Fma(builder, high, FloatLike(x, -0x1p32), magnitude)));
  if (cast.getOpcode() == Instruction::FPToSI)
    result = builder.CreateSelect(builder.CreateFCmpOLT(x, FloatLike(x, 0)), builder.CreateNeg(result), result);
  return builder.CreateTrunc(result, cast.getType());
}

// The hardware's conversion to a dword saturates, and gives 0 for a NaN.
Value* ExpandSaturatingConversion(IRBuilderBase& builder, llvm::IntrinsicInst& call) {
  const unsigned bits = BitsOf(&call);
  if (bits == kDword) return nullptr;
  Value* x = call.getArgOperand(0);
  const bool is_signed = call.getIntrinsicID() == op::fptosi_sat;
  const APInt least = is_signed ? APInt::getSignedMinValue(bits) : APInt::getZero(bits);
  if (bits < kDword) {
    Value* dword = builder.CreateIntrinsic(builder.getInt32Ty(), call.getIntrinsicID(), x);
    if (is_signed) dword = builder.CreateBinaryIntrinsic(op::smax, dword, builder.getInt(least.sext(kDword)));
    return builder.CreateTrunc(
        builder.CreateBinaryIntrinsic(is_signed ? op::smin : op::umin, dword, builder.getInt((~least).zext(kDword))),
        call.getType());
  }
  const double limit = std::ldexp(1, static_cast<int>(bits) - is_signed);
  Value* result = builder.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI, x, call.getType());
  result = builder.CreateSelect(builder.CreateFCmpOGE(x, FloatLike(x, limit)), builder.getInt(~least), result);
  result = builder.CreateSelect(builder.CreateFCmpOLE(x, FloatLike(x, is_signed ? -limit : 0)), builder.getInt(least),
                                result);
  return builder.CreateSelect(builder.CreateFCmpOEQ(x, x), result, IntLike(result, 0));
}

// There is no instruction for doubles. Adding 2^52 rounds the fraction away.
Value* RoundDouble(IRBuilderBase& builder, op::ID id, Value* x) {
  Value* magnitude = Magnitude(builder, x);
  Value* shift = FloatLike(x, 0x1p52);
  Value* whole = builder.CreateSelect(builder.CreateFCmpOLT(magnitude, shift),
                                      builder.CreateFSub(builder.CreateFAdd(magnitude, shift), shift), magnitude);
  if (id == op::floor || id == op::ceil) whole = builder.CreateCopySign(whole, x);
  if (id == op::ceil) {
    whole = builder.CreateSelect(builder.CreateFCmpOLT(whole, x), builder.CreateFAdd(whole, FloatLike(x, 1)), whole);
  } else if (id != op::rint) {
    whole = builder.CreateSelect(builder.CreateFCmpOGT(whole, id == op::trunc ? magnitude : x),
                                 builder.CreateFSub(whole, FloatLike(x, 1)), whole);
  }
  return builder.CreateCopySign(whole, x);
}

// Each class is a range of the magnitude's bits.
Value* TestClass(IRBuilderBase& builder, Value* x, llvm::FPClassTest classes) {
  const llvm::fltSemantics& semantics = x->getType()->getFltSemantics();
  const APInt normal = llvm::APFloat::getSmallestNormalized(semantics).bitcastToAPInt();
  const APInt infinity = llvm::APFloat::getInf(semantics).bitcastToAPInt();
  const APInt quiet = llvm::APFloat::getQNaN(semantics).bitcastToAPInt();
  const APInt zero = APInt::getZero(BitsOf(x));
  const APInt sign = APInt::getSignMask(BitsOf(x));
  const std::tuple<llvm::FPClassTest, APInt, APInt> ranges[] = {
      {llvm::fcZero, zero, zero + 1},        {llvm::fcSubnormal, zero + 1, normal}, {llvm::fcNormal, normal, infinity},
      {llvm::fcInf, infinity, infinity + 1}, {llvm::fcSNan, infinity + 1, quiet},   {llvm::fcQNan, quiet, sign}};
  Value* bits = AsBits(builder, x);
  Value* result = builder.getFalse();
  for (const auto& [kind, first, end] : ranges) {
    const llvm::FPClassTest wanted = classes & kind;
    if (wanted == llvm::fcNone) continue;
    Value* key = wanted == kind              ? builder.CreateAnd(bits, ~sign)
                 : wanted & llvm::fcNegative ? builder.CreateXor(bits, sign)
                                             : bits;
    result = builder.CreateOr(
        builder.CreateICmpULT(builder.CreateSub(key, builder.getInt(first)), builder.getInt(end - first)), result);
  }
  return result;
}

Value* CopySign(IRBuilderBase& builder, Value* magnitude, Value* sign) {
  const APInt mask = APInt::getSignMask(BitsOf(sign));
  Value* bits = builder.CreateOr(builder.CreateAnd(AsBits(builder, magnitude), ~mask),
                                 builder.CreateAnd(AsBits(builder, sign), mask));
  return builder.CreateBitCast(bits, sign->getType());
}

Value* ExpandIntrinsic(IRBuilderBase& builder, llvm::IntrinsicInst& call) {
  Value* x = call.arg_empty() ? nullptr : call.getArgOperand(0);
  switch (const op::ID id = call.getIntrinsicID()) {
    case op::copysign:
      return CopySign(builder, x, call.getArgOperand(1));
    case op::is_fpclass:
      return TestClass(
          builder, x,
          static_cast<llvm::FPClassTest>(llvm::cast<llvm::ConstantInt>(call.getArgOperand(1))->getZExtValue()));
    case op::canonicalize:
      return x;
    case op::sqrt:
      return MayApproximate(call, kCloseUlps) ? nullptr : ExactRoot(builder, x);
    case op::fptosi_sat:
    case op::fptoui_sat:
      return ExpandSaturatingConversion(builder, call);
    case op::nearbyint:
    case op::roundeven:
      return builder.CreateUnaryIntrinsic(op::rint, x);
    case op::rint:
    case op::floor:
    case op::ceil:
    case op::trunc:
      return x->getType()->isDoubleTy() ? RoundDouble(builder, id, x) : nullptr;
    default:
      return nullptr;
  }
}

// Those that only move or examine a half's bits leave it as it is.
bool ComputesWithHalves(const Instruction& instruction) {
  if (!IsHalf(&instruction) && llvm::none_of(instruction.operand_values(), IsHalf)) return false;
  if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
    return call->getIntrinsicID() != op::copysign && call->getIntrinsicID() != op::is_fpclass;
  }
  return instruction.isBinaryOp() || instruction.isUnaryOp() || llvm::isa<llvm::FCmpInst>(instruction) ||
         (instruction.isCast() && !llvm::isa<llvm::BitCastInst>(instruction));
}

}  // namespace

void ExpandFloatOperations(llvm::Function& function, const hw::Generation& generation) {
  Rewrite(function, [&](IRBuilderBase& builder, Instruction& instruction) -> Value* {
    if (Value* result = generation.has_half ? ComputeHalves(builder, instruction) : nullptr) return result;
    if (ComputesWithHalves(instruction)) return ComputeHalvesAsFloats(builder, instruction);
    switch (instruction.getOpcode()) {
      case Instruction::FDiv:
        return ExpandDivision(builder, instruction);
      case Instruction::Select:
        return AsExtremum(builder, instruction);
      case Instruction::FCmp:
        return ExpandComparison(builder, llvm::cast<llvm::FCmpInst>(instruction));
      case Instruction::SIToFP:
      case Instruction::UIToFP:
        return ExpandFromInteger(builder, llvm::cast<llvm::CastInst>(instruction));
      case Instruction::FPToSI:
      case Instruction::FPToUI:
        return ExpandToInteger(builder, llvm::cast<llvm::CastInst>(instruction));
      default: {
        auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
        return call ? ExpandIntrinsic(builder, *call) : nullptr;
      }
    }
  });
}

}  // namespace heddle::gen::lowering
