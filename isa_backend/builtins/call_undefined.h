#pragma once

#include <string>

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace heddle::builtins {

// Calls a builtin by name, for the linker to define later. Each argument is a float, a double or a ulong.
inline llvm::CallInst* CallUndefined(llvm::IRBuilderBase& builder, llvm::StringRef name, llvm::Type* result,
                                     llvm::ArrayRef<llvm::Value*> arguments) {
  std::string symbol = "_Z" + std::to_string(name.size()) + name.str();
  llvm::SmallVector<llvm::Type*, 3> types;
  for (const llvm::Value* argument : arguments) {
    const llvm::Type* type = types.emplace_back(argument->getType());
    symbol += type->isFloatTy() ? 'f' : type->isDoubleTy() ? 'd' : 'm';
  }
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module.getOrInsertFunction(symbol, llvm::FunctionType::get(result, types, false)),
                            arguments);
}

}  // namespace heddle::builtins
