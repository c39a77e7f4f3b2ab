// Arithmetic, bit, logical and relational instructions.
#include <utility>

#include "isa_backend/spirv/builtin_call.h"
#include "isa_backend/spirv/table.h"

namespace heddle::spirv {
namespace {

using enum spv::Op;
using llvm::Value;
using Opcode = llvm::Instruction;
using Test = llvm::CmpInst;

constexpr std::pair<spv::Op, Opcode::BinaryOps> kBinary[] = {
    {OpIAdd, Opcode::Add},       {OpISub, Opcode::Sub},     {OpIMul, Opcode::Mul},       {OpSDiv, Opcode::SDiv},
    {OpUDiv, Opcode::UDiv},      {OpSRem, Opcode::SRem},    {OpUMod, Opcode::URem},      {OpFAdd, Opcode::FAdd},
    {OpFSub, Opcode::FSub},      {OpFMul, Opcode::FMul},    {OpFDiv, Opcode::FDiv},      {OpFRem, Opcode::FRem},
    {OpBitwiseAnd, Opcode::And}, {OpBitwiseOr, Opcode::Or}, {OpBitwiseXor, Opcode::Xor}, {OpLogicalAnd, Opcode::And},
    {OpLogicalOr, Opcode::Or},
};

constexpr std::pair<spv::Op, Opcode::BinaryOps> kShifts[] = {
    {OpShiftLeftLogical, Opcode::Shl},
    {OpShiftRightLogical, Opcode::LShr},
    {OpShiftRightArithmetic, Opcode::AShr},
};

constexpr std::pair<spv::Op, Test::Predicate> kComparisons[] = {
    {OpIEqual, Test::ICMP_EQ},
    {OpINotEqual, Test::ICMP_NE},
    {OpLogicalEqual, Test::ICMP_EQ},
    {OpLogicalNotEqual, Test::ICMP_NE},
    {OpPtrEqual, Test::ICMP_EQ},
    {OpPtrNotEqual, Test::ICMP_NE},
    {OpSLessThan, Test::ICMP_SLT},
    {OpSLessThanEqual, Test::ICMP_SLE},
    {OpSGreaterThan, Test::ICMP_SGT},
    {OpSGreaterThanEqual, Test::ICMP_SGE},
    {OpULessThan, Test::ICMP_ULT},
    {OpULessThanEqual, Test::ICMP_ULE},
    {OpUGreaterThan, Test::ICMP_UGT},
    {OpUGreaterThanEqual, Test::ICMP_UGE},
    {OpFOrdEqual, Test::FCMP_OEQ},
    {OpFOrdNotEqual, Test::FCMP_ONE},
    {OpFOrdLessThan, Test::FCMP_OLT},
    {OpFOrdLessThanEqual, Test::FCMP_OLE},
    {OpFOrdGreaterThan, Test::FCMP_OGT},
    {OpFOrdGreaterThanEqual, Test::FCMP_OGE},
    {OpFUnordEqual, Test::FCMP_UEQ},
    {OpFUnordNotEqual, Test::FCMP_UNE},
    {OpFUnordLessThan, Test::FCMP_ULT},
    {OpFUnordLessThanEqual, Test::FCMP_ULE},
    {OpFUnordGreaterThan, Test::FCMP_UGT},
    {OpFUnordGreaterThanEqual, Test::FCMP_UGE},
    {OpLessOrGreater, Test::FCMP_ONE},
    {OpOrdered, Test::FCMP_ORD},
    {OpUnordered, Test::FCMP_UNO},
};

constexpr std::pair<spv::Op, const char*> kClassifications[] = {
    {OpIsNan, "isnan"},       {OpIsInf, "isinf"},        {OpIsFinite, "isfinite"},
    {OpIsNormal, "isnormal"}, {OpSignBitSet, "signbit"},
};

struct DotProduct {
  Sign first;
  Sign second;
};

constexpr std::pair<spv::Op, DotProduct> kDotProducts[] = {
    {OpSDot, {Sign::kSigned, Sign::kSigned}},     {OpSDotAccSat, {Sign::kSigned, Sign::kSigned}},
    {OpUDot, {Sign::kUnsigned, Sign::kUnsigned}}, {OpUDotAccSat, {Sign::kUnsigned, Sign::kUnsigned}},
    {OpSUDot, {Sign::kSigned, Sign::kUnsigned}},  {OpSUDotAccSat, {Sign::kSigned, Sign::kUnsigned}},
};

// The promises that decorations make.
Value* WithFlags(Translation& t, uint32_t id, Value* result) {
  auto* operation = llvm::cast<llvm::Instruction>(result);
  if (llvm::isa<llvm::OverflowingBinaryOperator>(operation)) {
    operation->setHasNoSignedWrap(t.Decoration(id, spv::Decoration::NoSignedWrap).has_value());
    operation->setHasNoUnsignedWrap(t.Decoration(id, spv::Decoration::NoUnsignedWrap).has_value());
  } else if (const auto mode = t.Decoration(id, spv::Decoration::FPFastMathMode);
             mode && llvm::isa<llvm::FPMathOperator>(operation)) {
    operation->setFast(Has((*mode)[0], spv::FPFastMathModeMask::Fast));
    if (Has((*mode)[0], spv::FPFastMathModeMask::NotNaN)) operation->setHasNoNaNs(true);
    if (Has((*mode)[0], spv::FPFastMathModeMask::NotInf)) operation->setHasNoInfs(true);
    if (Has((*mode)[0], spv::FPFastMathModeMask::NSZ)) operation->setHasNoSignedZeros(true);
    if (Has((*mode)[0], spv::FPFastMathModeMask::AllowRecip)) operation->setHasAllowReciprocal(true);
  }
  return result;
}

// A remainder with the sign of the divisor.
Value* Modulo(Builder& b, Value* x, Value* y) {
  Value* zero = llvm::Constant::getNullValue(y->getType());
  if (x->getType()->isIntOrIntVectorTy()) {
    Value* rest = b.CreateSRem(x, y);
    Value* is_opposite = b.CreateAnd(b.CreateICmpNE(rest, zero), b.CreateICmpSLT(b.CreateXor(rest, y), zero));
    return b.CreateSelect(is_opposite, b.CreateAdd(rest, y), rest);
  }
  Value* rest = b.CreateFRem(x, y);
  Value* is_opposite =
      b.CreateAnd(b.CreateFCmpONE(rest, zero), b.CreateXor(b.CreateFCmpOLT(rest, zero), b.CreateFCmpOLT(y, zero)));
  return b.CreateCopySign(b.CreateSelect(is_opposite, b.CreateFAdd(rest, y), rest), y);
}

Value* Pair(Translation& t, llvm::Type* type, Value* first, Value* second) {
  if (!type->isStructTy() || type->getStructNumElements() != 2) return t.Fail("the result must be a pair");
  return t.builder().CreateInsertValue(t.builder().CreateInsertValue(llvm::PoisonValue::get(type), first, 0), second,
                                       1);
}

Value* WithCarry(Translation& t, const Instruction& in) {
  Builder& b = t.builder();
  Value *x = t.Integer(in[0]), *y = t.Integer(in[1]);
  Value* low = in.op == OpIAddCarry ? b.CreateAdd(x, y) : b.CreateSub(x, y);
  Value* carry = in.op == OpIAddCarry ? b.CreateICmpULT(low, x) : b.CreateICmpULT(x, y);
  return Pair(t, t.Type(in.type), low, b.CreateZExt(carry, x->getType()));
}

Value* WideProduct(Translation& t, const Instruction& in, Sign sign) {
  Value *x = t.Integer(in[0]), *y = t.Integer(in[1]);
  return Pair(t, t.Type(in.type), t.builder().CreateMul(x, y),
              CallBuiltin(t, "mul_hi", x->getType(), {{x, sign}, {y, sign}}));
}

// A scalar operand holds four bytes.
Value* IntegerDot(Translation& t, const Instruction& in, DotProduct signs) {
  Builder& b = t.builder();
  const auto bytes = [&](uint32_t id) {
    return b.CreateBitCast(t.Integer(id), llvm::FixedVectorType::get(b.getInt8Ty(), 4));
  };
  llvm::SmallVector<Argument, 3> arguments = {{bytes(in[0]), signs.first}, {bytes(in[1]), signs.second}};
  const bool accumulates = in.op >= OpSDotAccSat;
  if (accumulates) arguments.push_back({t.Integer(in[2]), signs.first});
  return CallBuiltin(t, accumulates ? "dot_acc_sat" : "dot", t.Type(in.type), arguments);
}

Value* BitField(Translation& t, const Instruction& in, const char* name, size_t data_count) {
  llvm::SmallVector<Argument, 4> arguments;
  for (size_t i = 0; i < data_count + 2; ++i) {
    Value* operand = t.Integer(in[i]);
    arguments.push_back(
        Unsigned(i < data_count ? operand : t.builder().CreateZExtOrTrunc(operand, t.builder().getInt32Ty())));
  }
  return CallBuiltin(t, name, t.Type(in.type), arguments);
}

// In OpenCL C the answer is an int, or for a vector an integer as wide as each element.
Value* Classify(Translation& t, const char* name, Value* x) {
  llvm::Type* type = x->getType();
  if (!type->isFPOrFPVectorTy()) return t.Fail("the operand is not floating-point");
  llvm::Type* answer =
      type->getWithNewType(t.builder().getIntNTy(type->isVectorTy() ? type->getScalarSizeInBits() : 32));
  return t.builder().CreateIsNotNull(CallBuiltin(t, name, answer, {{x}}));
}

Value* Fold(Builder& b, Opcode::BinaryOps operation, Value* vector) {
  // Clang passes the integers of OpenCL C's any and all as they are.
  if (vector->getType()->getScalarSizeInBits() > 1) vector = b.CreateIsNeg(vector);
  Value* folded = b.CreateExtractElement(vector, uint64_t{0});
  for (unsigned i = 1; i < llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements(); ++i) {
    folded = b.CreateBinOp(operation, folded, b.CreateExtractElement(vector, i));
  }
  return folded;
}

Value* TimesScalar(Translation& t, Value* vector, Value* scalar) {
  if (!scalar->getType()->isFloatingPointTy()) return t.Fail("the factor is not floating-point");
  return t.builder().CreateFMul(
      vector,
      t.builder().CreateVectorSplat(llvm::cast<llvm::VectorType>(vector->getType())->getElementCount(), scalar));
}

Value* Compare(Builder& b, Test::Predicate predicate, Value* x, Value* y) {
  // Clang compares floats so after a compare-exchange.
  if (Test::isIntPredicate(predicate) && x->getType()->isFloatingPointTy()) {
    llvm::Type* bits = b.getIntNTy(x->getType()->getScalarSizeInBits());
    return b.CreateICmp(predicate, b.CreateBitCast(x, bits), b.CreateBitCast(y, bits));
  }
  return b.CreateCmp(predicate, x, y);
}

Value* FromTables(Translation& t, const Instruction& in) {
  Builder& b = t.builder();
  if (const auto* operation = Find(kBinary, in.op))
    return WithFlags(t, in.result, b.CreateBinOp(*operation, t.Value(in[0]), t.Value(in[1])));
  if (const auto* shift = Find(kShifts, in.op)) {
    Value* base = t.Integer(in[0]);
    return WithFlags(t, in.result, b.CreateBinOp(*shift, base, b.CreateZExtOrTrunc(t.Integer(in[1]), base->getType())));
  }
  if (const auto* predicate = Find(kComparisons, in.op)) return Compare(b, *predicate, t.Value(in[0]), t.Value(in[1]));
  if (const auto* name = Find(kClassifications, in.op)) return Classify(t, *name, t.Value(in[0]));
  if (const auto* signs = Find(kDotProducts, in.op)) return IntegerDot(t, in, *signs);
  return nullptr;
}

}  // namespace

Value* TranslateArithmetic(Translation& t, const Instruction& in) {
  Builder& b = t.builder();
  switch (in.op) {
    case OpSNegate:
      return b.CreateNeg(t.Integer(in[0]));
    case OpFNegate:
      return b.CreateFNeg(t.Value(in[0]));
    case OpNot:
    case OpLogicalNot:
      return b.CreateNot(t.Integer(in[0]));
    case OpSMod:
    case OpFMod:
      return Modulo(b, t.Value(in[0]), t.Value(in[1]));
    case OpIAddCarry:
    case OpISubBorrow:
      return WithCarry(t, in);
    case OpSMulExtended:
      return WideProduct(t, in, Sign::kSigned);
    case OpUMulExtended:
      return WideProduct(t, in, Sign::kUnsigned);
    case OpVectorTimesScalar:
      return TimesScalar(t, t.Vector(in[0]), t.Value(in[1]));
    case OpDot:
      return CallBuiltin(t, "dot", t.Type(in.type), {{t.Value(in[0])}, {t.Value(in[1])}});
    case OpBitCount:
      return b.CreateZExtOrTrunc(CallBuiltin(t, "popcount", t.Integer(in[0])->getType(), {{t.Integer(in[0])}}),
                                 t.Type(in.type));
    case OpBitReverse:
      return CallBuiltin(t, "bit_reverse", t.Type(in.type), {{t.Integer(in[0])}});
    case OpBitFieldInsert:
      return BitField(t, in, "bitfield_insert", 2);
    case OpBitFieldSExtract:
      return BitField(t, in, "bitfield_extract_signed", 1);
    case OpBitFieldUExtract:
      return BitField(t, in, "bitfield_extract_unsigned", 1);
    case OpAny:
      return Fold(b, Opcode::Or, t.Vector(in[0]));
    case OpAll:
      return Fold(b, Opcode::And, t.Vector(in[0]));
    case OpSelect:
      return b.CreateSelect(t.Integer(in[0]), t.Value(in[1]), t.Value(in[2]));
    default:
      return FromTables(t, in);
  }
}

}  // namespace heddle::spirv
