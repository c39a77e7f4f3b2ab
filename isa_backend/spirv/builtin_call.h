// Calls to builtins by their OpenCL C names, which is the vocabulary that both front ends share.
#pragma once

#include <string>

#include "isa_backend/ir/type_name.h"
#include "isa_backend/spirv/translation.h"

namespace heddle::spirv {

// SPIR-V's integers have no sign, and its instructions say how to take them.
enum class Sign { kSigned, kUnsigned };

struct Argument {
  llvm::Value* value;
  Sign sign = Sign::kSigned;
  llvm::Type* pointee = nullptr;  // For a pointer.
};

inline Argument Unsigned(llvm::Value* value) { return {value, Sign::kUnsigned}; }

llvm::Value* CallBuiltin(Translation& t, const llvm::Twine& name, llvm::Type* result,
                         llvm::ArrayRef<Argument> arguments);
// Likewise, for one that may take or return an int where SPIR-V has a Boolean.
llvm::Value* CallPredicate(Translation& t, const llvm::Twine& name, llvm::Type* result,
                           llvm::ArrayRef<Argument> arguments);
// By its symbol.
llvm::Value* CallExternal(Translation& t, llvm::StringRef symbol, llvm::FunctionType* type,
                          llvm::ArrayRef<llvm::Value*> arguments);

using ir::WidthSuffix;

// As in "convert_int_rtz", from an FPRoundingMode.
const char* RoundingSuffix(uint32_t mode);

}  // namespace heddle::spirv
