#include "isa_backend/gen/lowering/float_division.h"

#include <cmath>

#include "isa_backend/gen/lowering/native.h"
#include "isa_backend/gen/lowering/rewrite.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace heddle::gen::lowering {
namespace {

using llvm::IRBuilderBase;
using llvm::Value;

struct Format {
  explicit Format(const Value* like)
      : is_double(like->getType()->isDoubleTy()), fraction_bits(is_double ? 52 : 23), bias(is_double ? 1023 : 127) {}

  bool is_double;
  int fraction_bits;
  int bias;
};

// A finite magnitude other than zero, as significand * 2^exponent with the significand in [1, 2).
struct Parts {
  Value* significand;
  Value* exponent;  // An i32.
};

Parts Normalise(IRBuilderBase& builder, Value* magnitude) {
  const Format format(magnitude);
  Value* is_denormal = builder.CreateFCmpOLT(magnitude, FloatLike(magnitude, std::ldexp(1, 1 - format.bias)));
  Value* scaled = builder.CreateFMul(magnitude, FloatLike(magnitude, std::ldexp(1, format.fraction_bits)));
  Value* bits = AsBits(builder, builder.CreateSelect(is_denormal, scaled, magnitude));
  Value* biased = builder.CreateTrunc(builder.CreateLShr(bits, format.fraction_bits), builder.getInt32Ty());
  Value* fraction = builder.CreateAnd(bits, (uint64_t{1} << format.fraction_bits) - 1);
  return {
      builder.CreateBitCast(builder.CreateOr(fraction, AsBits(builder, FloatLike(magnitude, 1))), magnitude->getType()),
      builder.CreateSub(biased, builder.CreateSelect(is_denormal, builder.getInt32(format.bias + format.fraction_bits),
                                                     builder.getInt32(format.bias)))};
}

// Good for a float's precision, within a float's range.
Value* Estimate(IRBuilderBase& builder, Native function, Value* x) {
  return builder.CreateFPExt(
      CallNative(builder, function, builder.getFloatTy(), builder.CreateFPTrunc(x, builder.getFloatTy())),
      x->getType());
}

Value* Residual(IRBuilderBase& builder, Value* a, Value* b, Value* quotient) {
  return Fma(builder, builder.CreateFNeg(b), quotient, a);
}

// The number that is `steps` representable values further from zero.
Value* Step(IRBuilderBase& builder, Value* x, Value* steps) {
  Value* bits = AsBits(builder, x);
  return builder.CreateBitCast(builder.CreateAdd(bits, builder.CreateSExt(steps, bits->getType())), x->getType());
}

// By Newton's method, which rounds correctly unless the significand of `b` is all ones.
Value* Reciprocal(IRBuilderBase& builder, Value* b) {
  Value* reciprocal = Estimate(builder, Native::kReciprocal, b);
  for (int step = Format(b).is_double ? 3 : 1; step > 0; --step) {
    reciprocal = Fma(builder, Residual(builder, FloatLike(b, 1), b, reciprocal), reciprocal, reciprocal);
  }
  return reciprocal;
}

// Markstein's correction by the exact residual. It rounds correctly if the reciprocal does and nothing overflows or
// underflows.
Value* RefinedQuotient(IRBuilderBase& builder, Value* a, Value* b, Value* reciprocal) {
  Value* quotient = builder.CreateFMul(a, reciprocal);
  for (int step = 0; step < 2; ++step) quotient = Fma(builder, Residual(builder, a, b, quotient), reciprocal, quotient);
  return quotient;
}

// quotient * 2^exponent, rounded once although it may be denormal. `residual` has the sign of the quotient's error.
Value* Scale(IRBuilderBase& builder, Value* quotient, Value* residual, Value* exponent) {
  const Format format(quotient);
  const uint64_t one = uint64_t{1} << format.fraction_bits;
  // Two more bits tell below half, half and above half apart: a rounded quotient is less than half an ulp out.
  Value* bits = builder.CreateShl(builder.CreateOr(builder.CreateAnd(AsBits(builder, quotient), one - 1), one), 2);
  const auto widen = [&](Value* value) { return builder.CreateZExt(value, bits->getType()); };
  bits = builder.CreateAdd(bits, widen(builder.CreateFCmpOGT(residual, FloatLike(residual, 0))));
  bits = builder.CreateSub(bits, widen(builder.CreateFCmpOLT(residual, FloatLike(residual, 0))));

  const auto clamp = [&](Value* value, int highest) {
    value = builder.CreateBinaryIntrinsic(llvm::Intrinsic::smax, value, builder.getInt32(0));
    return widen(builder.CreateBinaryIntrinsic(llvm::Intrinsic::smin, value, builder.getInt32(highest)));
  };
  // One less than the biased exponent, because the significand's leading bit is added to it.
  Value* field = builder.CreateAdd(exponent, builder.getInt32(format.bias - 1));
  Value* dropped = builder.CreateAdd(clamp(builder.CreateNeg(field), format.fraction_bits + 3), IntLike(bits, 2));
  Value* below_half =
      builder.CreateLShr(builder.CreateSub(builder.CreateShl(IntLike(bits, 1), dropped), IntLike(bits, 1)), 1);
  Value* is_odd = builder.CreateAnd(builder.CreateLShr(bits, dropped), 1);
  Value* rounded = builder.CreateLShr(builder.CreateAdd(builder.CreateAdd(bits, below_half), is_odd), dropped);
  Value* result = builder.CreateAdd(builder.CreateShl(clamp(field, 2 * format.bias), format.fraction_bits), rounded);
  result = builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin, result, AsBits(builder, FloatLike(quotient, INFINITY)));
  return builder.CreateBitCast(result, quotient->getType());
}

Value* IsFiniteAndNotZero(IRBuilderBase& builder, Value* magnitude) {
  return builder.CreateAnd(builder.CreateFCmpOGT(magnitude, FloatLike(magnitude, 0)),
                           builder.CreateFCmpOLT(magnitude, FloatLike(magnitude, INFINITY)));
}

Value* QuotientOfAnything(IRBuilderBase& builder, Value* signed_a, Value* signed_b) {
  Value* a = Magnitude(builder, signed_a);
  Value* b = Magnitude(builder, signed_b);
  const Parts top = Normalise(builder, a);
  const Parts bottom = Normalise(builder, b);
  Value* is_less = builder.CreateFCmpOLT(top.significand, bottom.significand);
  Value* dividend =
      builder.CreateSelect(is_less, builder.CreateFAdd(top.significand, top.significand), top.significand);
  Value* exponent = builder.CreateAdd(builder.CreateSub(top.exponent, bottom.exponent),
                                      builder.CreateSExt(is_less, builder.getInt32Ty()));
  const double ulp = std::ldexp(1, -Format(a).fraction_bits);
  Value* reciprocal = builder.CreateSelect(builder.CreateFCmpOEQ(bottom.significand, FloatLike(b, 2 - ulp)),
                                           FloatLike(b, (1 + ulp) / 2), Reciprocal(builder, bottom.significand));
  Value* quotient = RefinedQuotient(builder, dividend, bottom.significand, reciprocal);
  Value* ordinary = Scale(builder, quotient, Residual(builder, dividend, bottom.significand, quotient), exponent);

  // With a zero, an infinity or a NaN, the size of the other operand does not matter.
  Value* b_is_ordinary = IsFiniteAndNotZero(builder, b);
  Value* special = builder.CreateFMul(
      a, Estimate(builder, Native::kReciprocal, builder.CreateSelect(b_is_ordinary, FloatLike(b, 1), b)));
  Value* result =
      builder.CreateSelect(builder.CreateAnd(b_is_ordinary, IsFiniteAndNotZero(builder, a)), ordinary, special);
  Value* sign = builder.CreateXor(AsBits(builder, signed_a), AsBits(builder, signed_b));
  return builder.CreateCopySign(result, builder.CreateBitCast(sign, a->getType()));
}

// `usual`, or behind a branch what `otherwise` emits.
Value* Unless(IRBuilderBase& builder, Value* is_rare, Value* usual, llvm::function_ref<Value*()> otherwise) {
  const llvm::BasicBlock::iterator rest = builder.GetInsertPoint();
  llvm::BasicBlock* before = builder.GetInsertBlock();
  llvm::Instruction* rare = llvm::SplitBlockAndInsertIfThen(is_rare, rest, false);
  builder.SetInsertPoint(rare);
  Value* careful = otherwise();
  builder.SetInsertPoint(rest->getParent(), rest);
  llvm::PHINode* result = builder.CreatePHI(usual->getType(), 2);
  result->addIncoming(usual, before);
  result->addIncoming(careful, rare->getParent());
  return result;
}

// A power of two that keeps the reciprocal of a huge divisor from being denormal, and that of a tiny one from
// overflowing.
Value* ScaleOf(IRBuilderBase& builder, Value* b) {
  Value* size = Magnitude(builder, b);
  Value* scale =
      builder.CreateSelect(builder.CreateFCmpOGT(size, FloatLike(b, 0x1p96)), FloatLike(b, 0x1p-32), FloatLike(b, 1));
  return builder.CreateSelect(builder.CreateFCmpOLT(size, FloatLike(b, 0x1p-96)), FloatLike(b, 0x1p32), scale);
}

}  // namespace

Value* ApproximateQuotient(IRBuilderBase& builder, Value* a, Value* b) {
  if (llvm::isa<llvm::SIToFPInst, llvm::UIToFPInst>(b))
    return builder.CreateFMul(a, Estimate(builder, Native::kReciprocal, b));
  Value* scale = ScaleOf(builder, b);
  return builder.CreateFMul(builder.CreateFMul(a, Estimate(builder, Native::kReciprocal, builder.CreateFMul(b, scale))),
                            scale);
}

// The residual is small only if nothing has overflowed or underflowed, and no operand is special.
Value* CloseQuotient(IRBuilderBase& builder, Value* a, Value* b) {
  Value* reciprocal = Estimate(builder, Native::kReciprocal, b);
  Value* estimate = builder.CreateFMul(a, reciprocal);
  Value* residual = Residual(builder, a, b, estimate);
  Value* is_sound = builder.CreateFCmpOLT(Magnitude(builder, residual),
                                          builder.CreateFMul(Magnitude(builder, a), FloatLike(a, 0x1p-20)));
  return Unless(builder, builder.CreateNot(is_sound), Fma(builder, residual, reciprocal, estimate),
                [&] { return ApproximateQuotient(builder, a, b); });
}

Value* ExactQuotient(IRBuilderBase& builder, Value* a, Value* b) {
  // Between these, the quotient and its residuals are normal floats. A NaN passes, and comes out as one.
  constexpr double kLeast = 0x1p-50;
  constexpr double kGreatest = 0x1p50;
  Value* quick = RefinedQuotient(builder, a, b, Reciprocal(builder, b));
  Value* least = builder.CreateMinNum(Magnitude(builder, a), Magnitude(builder, b));
  Value* greatest = builder.CreateMaxNum(Magnitude(builder, a), Magnitude(builder, b));
  Value* is_extreme = builder.CreateOr(builder.CreateFCmpOLT(least, FloatLike(a, kLeast)),
                                       builder.CreateFCmpOGT(greatest, FloatLike(a, kGreatest)));

  Value* low_bits = builder.CreateTrunc(AsBits(builder, b), builder.getInt16Ty());
  is_extreme =
      builder.CreateOr(is_extreme, builder.CreateICmpEQ(low_bits, IntLike(low_bits, -1)));  // It may be all ones.

  return Unless(builder, is_extreme, quick, [&] { return QuotientOfAnything(builder, a, b); });
}

Value* ExactRoot(IRBuilderBase& builder, Value* x) {
  const Format format(x);
  const Parts parts = Normalise(builder, Magnitude(builder, x));
  Value* is_odd = builder.CreateIsNotNull(builder.CreateAnd(parts.exponent, 1));
  Value* square =
      builder.CreateSelect(is_odd, builder.CreateFAdd(parts.significand, parts.significand), parts.significand);

  Value* estimate = Estimate(builder, Native::kReciprocalRoot, square);
  Value* root = builder.CreateFMul(square, estimate);
  Value* half_reciprocal = builder.CreateFMul(estimate, FloatLike(x, 0.5));
  for (int step = format.is_double ? 2 : 1; step > 0; --step)
    root = Fma(builder, Residual(builder, square, root, root), half_reciprocal, root);

  // That is within an ulp. Tuckerman's test then says exactly on which side of a midpoint the true root lies.
  Value* below = Step(builder, root, builder.getInt32(-1));
  Value* above = Step(builder, root, builder.getInt32(1));
  Value* rounded =
      builder.CreateSelect(builder.CreateFCmpOLE(Residual(builder, square, below, root), FloatLike(x, 0)), below, root);
  rounded = builder.CreateSelect(builder.CreateFCmpOGT(Residual(builder, square, above, root), FloatLike(x, 0)), above,
                                 rounded);

  Value* exponent = builder.CreateSExt(builder.CreateAShr(parts.exponent, 1), builder.getIntNTy(BitsOf(x)));
  Value* ordinary = Step(builder, rounded, builder.CreateShl(exponent, format.fraction_bits));
  Value* special = builder.CreateSelect(builder.CreateFCmpOLT(x, FloatLike(x, 0)), FloatLike(x, NAN), x);
  return builder.CreateSelect(IsFiniteAndNotZero(builder, x), ordinary, special);
}

}  // namespace heddle::gen::lowering
