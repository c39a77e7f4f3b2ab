// Conversions of numbers and pointers.
#include <string>

#include "isa_backend/ir/type_name.h"
#include "isa_backend/spirv/builtin_call.h"
#include "isa_backend/spirv/table.h"

namespace heddle::spirv {
namespace {

using enum spv::Op;
using llvm::Value;

struct Signs {
  Sign from;
  Sign to;
};

constexpr std::pair<spv::Op, Signs> kNumeric[] = {
    {OpSConvert, {Sign::kSigned, Sign::kSigned}},         {OpUConvert, {Sign::kUnsigned, Sign::kUnsigned}},
    {OpSatConvertSToU, {Sign::kSigned, Sign::kUnsigned}}, {OpSatConvertUToS, {Sign::kUnsigned, Sign::kSigned}},
    {OpConvertFToS, {Sign::kSigned, Sign::kSigned}},      {OpConvertFToU, {Sign::kSigned, Sign::kUnsigned}},
    {OpConvertSToF, {Sign::kSigned, Sign::kSigned}},      {OpConvertUToF, {Sign::kUnsigned, Sign::kSigned}},
    {OpFConvert, {Sign::kSigned, Sign::kSigned}},
};

bool IsNumeric(const llvm::Type* type) {
  return (type->isIntOrIntVectorTy() || type->isFPOrFPVectorTy()) && type->getScalarSizeInBits() >= 8;
}

Value* ConvertNumber(Translation& t, const Instruction& in, Signs signs) {
  Value* x = t.Value(in[0]);
  llvm::Type* to = t.Type(in.type);
  if (!IsNumeric(x->getType()) || !IsNumeric(to) || WidthSuffix(x->getType()) != WidthSuffix(to)) {
    return t.Fail("these types cannot be converted");
  }
  const bool saturates = in.op == OpSatConvertSToU || in.op == OpSatConvertUToS ||
                         t.Decoration(in.result, spv::Decoration::SaturatedConversion);
  const std::optional<Instruction> rounding = t.Decoration(in.result, spv::Decoration::FPRoundingMode);
  if (saturates || rounding) {
    return CallBuiltin(t,
                       "convert_" + ir::TypeName(to, signs.to == Sign::kSigned) + (saturates ? "_sat" : "") +
                           (rounding ? RoundingSuffix((*rounding)[0]) : ""),
                       to, {{x, signs.from}});
  }
  return t.builder().CreateCast(
      llvm::CastInst::getCastOpcode(x, signs.from == Sign::kSigned, to, signs.to == Sign::kSigned), x, to);
}

// Unlike LLVM's, it may go between a pointer and a number.
Value* Bitcast(Translation& t, Value* x, llvm::Type* to) {
  Builder& b = t.builder();
  llvm::Type* address = b.getIntPtrTy(t.module().getDataLayout());
  if (x->getType()->isPointerTy() == to->isPointerTy()) return b.CreateBitCast(x, to);
  if (to->isPointerTy()) return b.CreateIntToPtr(b.CreateBitCast(x, address), to);
  return b.CreateBitCast(b.CreatePtrToInt(x, address), to);
}

Value* CheckedCast(Translation& t, const Instruction& in) {
  constexpr std::pair<spv::StorageClass, const char*> kQueries[] = {
      {spv::StorageClass::CrossWorkgroup, "__to_global"},
      {spv::StorageClass::Workgroup, "__to_local"},
      {spv::StorageClass::Function, "__to_private"},
  };
  const auto* query = Find(kQueries, static_cast<spv::StorageClass>(in[1]));
  if (!query) return t.Fail("a generic pointer cannot point there");
  Value* pointer = t.Pointer(in[0]);
  return CallExternal(t, *query, llvm::FunctionType::get(t.Type(in.type), pointer->getType(), /*isVarArg=*/false),
                      pointer);
}

}  // namespace

Value* TranslateConversion(Translation& t, const Instruction& in) {
  Builder& b = t.builder();
  if (const auto* signs = Find(kNumeric, in.op)) return ConvertNumber(t, in, *signs);
  switch (in.op) {
    case OpBitcast:
      return Bitcast(t, t.Value(in[0]), t.Type(in.type));
    case OpConvertPtrToU:
      return b.CreatePtrToInt(t.Pointer(in[0]), t.Type(in.type));
    case OpConvertUToPtr:
      return b.CreateIntToPtr(t.Integer(in[0]), t.Type(in.type));
    case OpPtrCastToGeneric:
    case OpGenericCastToPtr:
      return b.CreateAddrSpaceCast(t.Pointer(in[0]), t.Type(in.type));
    case OpGenericCastToPtrExplicit:
      return CheckedCast(t, in);
    case OpGenericPtrMemSemantics:  // As get_fence: both are right for any pointer.
      return b.getInt32(static_cast<uint32_t>(spv::MemorySemanticsMask::WorkgroupMemory) |
                        static_cast<uint32_t>(spv::MemorySemanticsMask::CrossWorkgroupMemory));
    default:
      return nullptr;
  }
}

}  // namespace heddle::spirv
