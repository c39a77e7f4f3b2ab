#include "isa_backend/builtins/conversion.h"

#include <cmath>
#include <utility>

#include "llvm/ADT/StringExtras.h"

namespace heddle::builtins {
namespace {

using llvm::Type;
using llvm::Value;

unsigned BitsOf(const Type* type) { return type->getScalarSizeInBits(); }
unsigned PrecisionOf(const Type* type) { return type->getScalarType()->getFPMantissaWidth(); }
bool IsHalf(const Type* type) { return type->getScalarType()->isHalfTy(); }

llvm::APInt Greatest(unsigned bits, bool is_signed) {
  return is_signed ? llvm::APInt::getSignedMaxValue(bits) : llvm::APInt::getMaxValue(bits);
}

class Converter {
 public:
  Converter(llvm::IRBuilderBase& builder, const Conversion& conversion) : b_(builder), mode_(conversion) {}

  Value* Convert(Value* x, Type* to) {
    if (x->getType()->isIntOrIntVectorTy())
      return to->isIntOrIntVectorTy() ? IntegerToInteger(x, to) : IntegerToFloat(x, to);
    if (x->getType() == to) return x;
    if (IsHalf(x->getType())) x = b_.CreateFPExt(x, AsFloat(to));
    if (to->isIntOrIntVectorTy()) return FloatToInteger(x, to);
    return BitsOf(to) < BitsOf(x->getType()) ? Narrow(x, to) : b_.CreateFPExt(x, to);
  }

 private:
  Type* AsFloat(Type* type) { return type->getWithNewType(b_.getFloatTy()); }
  Type* AsInteger(Type* type) { return type->getWithNewType(b_.getIntNTy(BitsOf(type))); }

  Value* IntegerToInteger(Value* x, Type* to) {
    const unsigned bits = BitsOf(x->getType());
    const auto limit = [&](llvm::Intrinsic::ID operation, const llvm::APInt& bound) {
      x = b_.CreateBinaryIntrinsic(operation, x, llvm::ConstantInt::get(x->getType(), bound));
    };
    if (mode_.saturates) {
      if (mode_.from_signed && !mode_.to_signed) limit(llvm::Intrinsic::smax, llvm::APInt::getZero(bits));
      if (mode_.from_signed && mode_.to_signed && BitsOf(to) < bits) {
        limit(llvm::Intrinsic::smax, llvm::APInt::getSignedMinValue(BitsOf(to)).sext(bits));
      }
      if (BitsOf(to) - mode_.to_signed < bits - mode_.from_signed) {
        limit(mode_.from_signed ? llvm::Intrinsic::smin : llvm::Intrinsic::umin,
              Greatest(BitsOf(to), mode_.to_signed).zext(bits));
      }
    }
    return b_.CreateIntCast(x, to, mode_.from_signed);
  }

  // Out of range the result is arbitrary, but not poison. Vector units convert to 32 bits at the least.
  Value* Truncate(Value* x, Type* to, bool is_signed) {
    if (BitsOf(to) < 32) return b_.CreateTrunc(Truncate(x, to->getWithNewBitWidth(32), /*is_signed=*/true), to);
    return b_.CreateFreeze(is_signed ? b_.CreateFPToSI(x, to) : b_.CreateFPToUI(x, to));
  }

  // Whether x is past the greatest integer. That may not be a floating-point number, but its successor is.
  Value* Exceeds(Value* x, Type* integer, bool is_signed) {
    return b_.CreateFCmpOGE(x, llvm::ConstantFP::get(x->getType(), std::ldexp(1.0, BitsOf(integer) - is_signed)));
  }

  // Not llvm.fptosi.sat, which x86 runs one element at a time.
  Value* FloatToInteger(Value* x, Type* to) {
    if (mode_.rounding != Rounding::kTowardZero) {
      x = b_.CreateUnaryIntrinsic(mode_.rounding == Rounding::kUp     ? llvm::Intrinsic::ceil
                                  : mode_.rounding == Rounding::kDown ? llvm::Intrinsic::floor
                                                                      : llvm::Intrinsic::rint,
                                  x);
    }
    if (!mode_.saturates) return Truncate(x, to, mode_.to_signed);

    const double range = std::ldexp(1.0, BitsOf(to) - mode_.to_signed);
    Value* least = llvm::ConstantFP::get(x->getType(), mode_.to_signed ? -range : 0);
    Value* raised = b_.CreateSelect(b_.CreateFCmpOGT(x, least), x, least);
    Value* result = nullptr;
    if (BitsOf(to) < PrecisionOf(x->getType())) {
      Value* greatest = llvm::ConstantFP::get(x->getType(), range - 1);
      result = Truncate(b_.CreateSelect(b_.CreateFCmpOLT(raised, greatest), raised, greatest), to, mode_.to_signed);
    } else {
      result = b_.CreateSelect(Exceeds(x, to, mode_.to_signed),
                               llvm::ConstantInt::get(to, Greatest(BitsOf(to), mode_.to_signed)),
                               Truncate(raised, to, mode_.to_signed));
    }
    // NaN gives zero, and so far has given the least integer.
    return mode_.to_signed ? b_.CreateSelect(b_.CreateFCmpUNO(x, x), llvm::Constant::getNullValue(to), result) : result;
  }

  Value* IntegerToFloat(Value* x, Type* to) {
    // Float holds exactly every integer that does not overflow half.
    if (IsHalf(to)) return Narrow(IntegerToFloat(x, AsFloat(to)), to);
    const bool is_signed = mode_.from_signed;
    Value* nearest = is_signed ? b_.CreateSIToFP(x, to) : b_.CreateUIToFP(x, to);
    if (mode_.rounding == Rounding::kToNearestEven || BitsOf(x->getType()) < PrecisionOf(to)) return nearest;
    Value* exceeds = Exceeds(nearest, x->getType(), is_signed);
    Value* back = Truncate(nearest, x->getType(), is_signed);
    Value* is_above = b_.CreateOr(exceeds, is_signed ? b_.CreateICmpSGT(back, x) : b_.CreateICmpUGT(back, x));
    return Redirect(nearest, is_above, b_.CreateAnd(b_.CreateNot(is_above), b_.CreateICmpNE(back, x)), mode_.rounding);
  }

  Value* Narrow(Value* x, Type* to) {
    if (IsHalf(to) && BitsOf(x->getType()) == 64) x = NarrowToOdd(x, AsFloat(to));
    return Narrow(x, to, mode_.rounding);
  }

  Value* Narrow(Value* x, Type* to, Rounding rounding) {
    Value* nearest = b_.CreateFPTrunc(x, to);
    if (rounding == Rounding::kToNearestEven) return nearest;
    Value* back = b_.CreateFPExt(nearest, x->getType());
    return Redirect(nearest, b_.CreateFCmpOGT(back, x), b_.CreateFCmpOLT(back, x), rounding);
  }

  // An inexact result gets its last bit set, which makes rounding it again as good as rounding once.
  Value* NarrowToOdd(Value* x, Type* to) {
    Value* truncated = Narrow(x, to, Rounding::kTowardZero);
    Value* is_inexact = b_.CreateFCmpONE(b_.CreateFPExt(truncated, x->getType()), x);
    return b_.CreateBitCast(
        b_.CreateOr(b_.CreateBitCast(truncated, AsInteger(to)), b_.CreateZExt(is_inexact, AsInteger(to))), to);
  }

  // Moves the nearest number by one place if it lies on the wrong side of the exact one.
  Value* Redirect(Value* nearest, Value* is_above, Value* is_below, Rounding rounding) {
    Type* integer = AsInteger(nearest->getType());
    Value* bits = b_.CreateBitCast(nearest, integer);
    // What to add to the bits of a positive and of a negative number.
    Value* positive = rounding == Rounding::kUp ? b_.CreateZExt(is_below, integer) : b_.CreateSExt(is_above, integer);
    Value* negative = rounding == Rounding::kDown ? b_.CreateZExt(is_above, integer) : b_.CreateSExt(is_below, integer);
    return b_.CreateBitCast(b_.CreateAdd(bits, b_.CreateSelect(b_.CreateIsNeg(bits), negative, positive)),
                            nearest->getType());
  }

  llvm::IRBuilderBase& b_;
  Conversion mode_;
};

}  // namespace

std::optional<Conversion> ParseConversion(const Signature& signature) {
  llvm::StringRef name = signature.name;
  if (!name.consume_front("convert_") || signature.parameters.size() != 1) return std::nullopt;
  const Parameter& from = signature.parameters[0];
  if (from.address_space || !(from.IsInteger() || from.IsFloating())) return std::nullopt;

  const auto take_any = [&](std::initializer_list<const char*> words) {
    return llvm::any_of(words, [&](const char* word) { return name.consume_front(word); });
  };
  const bool to_floating = take_any({"half", "float", "double"});
  Conversion conversion = {.from_signed = from.IsSigned(), .to_signed = !name.consume_front("u")};
  if (!to_floating && !take_any({"char", "short", "int", "long"})) return std::nullopt;
  name = name.drop_while(llvm::isDigit);
  conversion.saturates = name.consume_front("_sat");

  const std::pair<llvm::StringRef, Rounding> suffixes[] = {
      {"", to_floating ? Rounding::kToNearestEven : Rounding::kTowardZero},
      {"_rte", Rounding::kToNearestEven},
      {"_rtz", Rounding::kTowardZero},
      {"_rtp", Rounding::kUp},
      {"_rtn", Rounding::kDown},
  };
  for (const auto& [suffix, rounding] : suffixes) {
    conversion.rounding = rounding;
    if (name == suffix) return conversion;
  }
  return std::nullopt;
}

Value* Convert(llvm::IRBuilderBase& builder, const Conversion& conversion, Value* value, Type* to) {
  return Converter(builder, conversion).Convert(value, to);
}

}  // namespace heddle::builtins
