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
    "reciprocal",
    "reciprocal_root",
    "load",
    "store",
    "atomic",
};

}  // namespace

llvm::CallInst* CallNative(llvm::IRBuilderBase& builder, Native native, llvm::Type* result,
                           llvm::ArrayRef<llvm::Value*> operands) {
  const auto types = llvm::map_to_vector(operands, [](const llvm::Value* operand) { return operand->getType(); });
  // Loads and stores have one declaration for each number of dwords.
  const size_t variant = result->isStructTy() ? result->getStructNumElements() : operands.size();
  const std::string name = (kPrefix + kNames[static_cast<int>(native)] + "." + llvm::Twine(variant)).str();
  llvm::CallInst* call = builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, llvm::FunctionType::get(result, types, false)),
      operands);
  llvm::Function& callee = *call->getCalledFunction();
  callee.setDoesNotThrow();
  callee.setWillReturn();
  if (native < Native::kLoad) {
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
  const bool varies = native == Native::kAtomic || access.shape == Access::Shape::kRow;
  llvm::SmallVector<llvm::Value*> operands = {
      builder.getInt64(std::bit_cast<uint64_t>(access)),
      builder.CreateTrunc(address, dword),
      access.a64 ? builder.CreateTrunc(builder.CreateLShr(address, 32), dword) : builder.getInt32(0),
      varies ? static_cast<llvm::Value*>(ir::CallPrimitive(builder, ir::Primitive::kLane)) : builder.getInt32(0),
  };
  operands.append(data.begin(), data.end());

  llvm::Type* result = native == Native::kStore ? builder.getVoidTy() : dword;
  if (native == Native::kLoad) {
    const llvm::SmallVector<llvm::Type*> dwords(access.shape == Access::Shape::kBytes ? 1 : access.count, dword);
    result = llvm::StructType::get(builder.getContext(), dwords);
  }
  llvm::CallInst* call = CallNative(builder, native, result, operands);
  if (native == Native::kLoad && !access.is_volatile) call->setOnlyReadsMemory();
  if (access.shape == Access::Shape::kRow) call->setConvergent();
  return call;
}

Access AccessOf(const llvm::CallInst& call) {
  return std::bit_cast<Access>(llvm::cast<llvm::ConstantInt>(call.getArgOperand(kAccessForm))->getZExtValue());
}

}  // namespace heddle::gen::lowering
