#include "isa_backend/gen/lowering/native.h"

#include <bit>

#include "isa_backend/ir/primitives.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"

namespace heddle::gen::lowering {
namespace {

constexpr llvm::StringLiteral kPrefix = "gen.";
constexpr llvm::StringLiteral kNames[] = {
    "argument",
    "multiply_high_signed",
    "multiply_high_unsigned",
    "make_double",
    "double_low",
    "double_high",
    "half_to_float",
    "float_to_half",
    "half_add",
    "half_subtract",
    "half_multiply",
    "half_minimum",
    "half_maximum",
    "reciprocal",
    "reciprocal_root",
    "reduce",
    "scan",
    "load",
    "store",
    "atomic",
};

}  // namespace

unsigned Access::Dwords() const {
  if (IsTexel()) return 4;
  return shape == Shape::kBytes ? 1 : count * llvm::divideCeil(element_bytes, 4);
}

llvm::CallInst* CallNative(llvm::IRBuilderBase& builder, Native native, llvm::Type* result,
                           llvm::ArrayRef<llvm::Value*> operands) {
  const auto types = llvm::map_to_vector(operands, [](const llvm::Value* operand) { return operand->getType(); });
  // Accesses have one declaration for each number of dwords that go out and come back.
  const unsigned results = result->isStructTy() ? result->getStructNumElements() : 0;
  const std::string name =
      (kPrefix + kNames[static_cast<int>(native)] + "." + llvm::Twine(operands.size()) + "." + llvm::Twine(results))
          .str();
  llvm::CallInst* call = builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, llvm::FunctionType::get(result, types, false)),
      operands);
  llvm::Function& callee = *call->getCalledFunction();
  callee.setDoesNotThrow();
  callee.setWillReturn();
  if (native < Native::kReduce) {
    callee.setDoesNotAccessMemory();
    callee.setSpeculatable();
  }
  return call;
}

std::optional<Native> CalledNative(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  llvm::StringRef name = call && call->getCalledFunction() ? call->getCalledFunction()->getName() : "";
  if (!name.consume_front(kPrefix)) return std::nullopt;
  const llvm::StringLiteral* found = llvm::find(kNames, name.split('.').first);
  return found == std::end(kNames) ? std::nullopt : std::optional(static_cast<Native>(found - kNames));
}

llvm::CallInst* CallAccess(llvm::IRBuilderBase& builder, Native native, const Access& access, llvm::Value* address,
                           llvm::ArrayRef<llvm::Value*> data) {
  llvm::Type* dword = builder.getInt32Ty();
  const bool varies = native == Native::kAtomic || access.IsForWholeThread();
  llvm::SmallVector<llvm::Value*> operands = {builder.getInt64(std::bit_cast<uint64_t>(access))};
  operands.append(ToDwords(builder, address));
  operands.resize(kFirstData, builder.getInt32(0));
  if (varies) operands[kAccessLane] = ir::CallPrimitive(builder, ir::Primitive::kLane);
  operands.append(data.begin(), data.end());

  llvm::Type* result = builder.getVoidTy();
  if (native != Native::kStore)
    result = llvm::StructType::get(builder.getContext(), llvm::SmallVector<llvm::Type*>(access.Dwords(), dword));
  llvm::CallInst* call = CallNative(builder, native, result, operands);
  if (native == Native::kLoad && !access.is_volatile) call->setOnlyReadsMemory();
  // Only images that the kernel cannot write go through the sampler.
  if (access.shape == Access::Shape::kSampled || access.shape == Access::Shape::kFetched)
    call->setDoesNotAccessMemory();
  if (access.IsForWholeThread()) call->setConvergent();
  return call;
}

Access AccessOf(const llvm::CallInst& call) {
  return std::bit_cast<Access>(llvm::cast<llvm::ConstantInt>(call.getArgOperand(kAccessForm))->getZExtValue());
}

llvm::SmallVector<llvm::Value*> ToDwords(llvm::IRBuilderBase& builder, llvm::Value* value) {
  const unsigned width = builder.GetInsertBlock()->getDataLayout().getTypeSizeInBits(value->getType());
  llvm::Value* bits = builder.CreateBitOrPointerCast(value, builder.getIntNTy(width));
  llvm::SmallVector<llvm::Value*> dwords;
  for (unsigned low = 0; low < width; low += 32)
    dwords.push_back(builder.CreateZExtOrTrunc(low == 0 ? bits : builder.CreateLShr(bits, low), builder.getInt32Ty()));
  return dwords;
}

llvm::Value* FromDwords(llvm::IRBuilderBase& builder, llvm::ArrayRef<llvm::Value*> dwords, llvm::Type* type,
                        unsigned skipped) {
  llvm::Type* whole = builder.getIntNTy(dwords.size() * 32);
  llvm::Value* bits = builder.CreateZExt(dwords.front(), whole);
  for (size_t i = 1; i < dwords.size(); ++i)
    bits = builder.CreateOr(builder.CreateShl(builder.CreateZExt(dwords[i], whole), i * 32), bits);
  if (skipped != 0) bits = builder.CreateLShr(bits, skipped * 8);
  const unsigned width = builder.GetInsertBlock()->getDataLayout().getTypeSizeInBits(type);
  return builder.CreateBitOrPointerCast(builder.CreateTrunc(bits, builder.getIntNTy(width)), type);
}

llvm::SmallVector<llvm::Value*> ResultsOf(llvm::IRBuilderBase& builder, llvm::CallInst* access) {
  llvm::SmallVector<llvm::Value*> dwords;
  for (unsigned i = 0; i < access->getType()->getStructNumElements(); ++i)
    dwords.push_back(builder.CreateExtractValue(access, i));
  return dwords;
}

llvm::Value* PushedAddress(llvm::IRBuilderBase& builder, uint32_t low_index) {
  const auto half = [&](uint32_t index) {
    return CallNative(builder, Native::kArgument, builder.getInt32Ty(), builder.getInt32(index));
  };
  return FromDwords(builder, {half(low_index), half(low_index + 1)}, builder.getInt64Ty());
}

}  // namespace heddle::gen::lowering
