#include "isa_backend/spirv/builtin_call.h"

#include <bit>

#include "isa_backend/spirv/image_type.h"

namespace heddle::spirv {
namespace {

// Without Itanium's substitutions, which only shorten a name.
std::string Mangle(Translation& t, const llvm::Type* type, const Argument& argument) {
  if (type->isPointerTy() && argument.pointee) {
    return "PU3AS" + std::to_string(type->getPointerAddressSpace()) +
           Mangle(t, argument.pointee, {nullptr, argument.sign});
  }
  if (type->isVectorTy()) return "Dv" + WidthSuffix(type) + "_" + Mangle(t, type->getScalarType(), argument);
  if (type->isFloatingPointTy()) return type->isHalfTy() ? "Dh" : type->isFloatTy() ? "f" : "d";
  if (const std::optional<ImageShape> image = ShapeOf(type))
    return std::to_string(image->mangled_name.size()) + image->mangled_name;
  if (type->isTargetExtTy()) return type == SamplerType(t.context()) ? "11ocl_sampler" : "9ocl_event";
  if (type->isIntegerTy() && !type->isIntegerTy(1)) {
    return {(argument.sign == Sign::kSigned ? "csil" : "htjm")[std::countr_zero(type->getIntegerBitWidth() / 8)]};
  }
  t.Fail("an operand has a type that the instruction does not take");
  return "";
}

}  // namespace

llvm::Value* CallExternal(Translation& t, llvm::StringRef symbol, llvm::FunctionType* type,
                          llvm::ArrayRef<llvm::Value*> arguments) {
  auto* callee = llvm::dyn_cast<llvm::Function>(t.module().getOrInsertFunction(symbol, type).getCallee());
  if (!callee || callee->getFunctionType() != type) return t.Fail("'" + symbol + "' is used with two types");
  callee->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  callee->setConvergent();
  llvm::CallInst* call = t.builder().CreateCall(callee, arguments);
  call->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  return call;
}

llvm::Value* CallBuiltin(Translation& t, const llvm::Twine& name, llvm::Type* result,
                         llvm::ArrayRef<Argument> arguments) {
  std::string symbol = "_Z" + std::to_string(name.str().size()) + name.str() + (arguments.empty() ? "v" : "");
  llvm::SmallVector<llvm::Value*, 4> values;
  llvm::SmallVector<llvm::Type*, 4> types;
  for (const Argument& argument : arguments) {
    values.push_back(argument.value);
    types.push_back(argument.value->getType());
    symbol += Mangle(t, types.back(), argument);
  }
  return CallExternal(t, symbol, llvm::FunctionType::get(result, types, /*isVarArg=*/false), values);
}

llvm::Value* CallPredicate(Translation& t, const llvm::Twine& name, llvm::Type* result,
                           llvm::ArrayRef<Argument> arguments) {
  Builder& builder = t.builder();
  llvm::SmallVector<Argument, 4> widened(arguments);
  for (Argument& argument : widened) {
    if (argument.value->getType()->isIntegerTy(1))
      argument = {builder.CreateZExt(argument.value, builder.getInt32Ty())};
  }
  if (!result->isIntegerTy(1)) return CallBuiltin(t, name, result, widened);
  return builder.CreateIsNotNull(CallBuiltin(t, name, builder.getInt32Ty(), widened));
}

const char* RoundingSuffix(uint32_t mode) {
  constexpr const char* kSuffixes[] = {"_rte", "_rtz", "_rtp", "_rtn"};
  return kSuffixes[mode % 4];
}

}  // namespace heddle::spirv
