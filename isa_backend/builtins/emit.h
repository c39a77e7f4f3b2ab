#pragma once

#include "isa_backend/builtins/implementation.h"
#include "isa_backend/builtins/library.h"
#include "llvm/IR/IRBuilder.h"

namespace heddle::builtins {

// Emits the code that one call to a builtin becomes, and opens the library functions that it calls. Returns null if
// the types do not fit, as when a program has declared an overload of its own with another return type.
llvm::Value* Emit(llvm::IRBuilderBase& builder, Importer& importer, const Implementation& implementation,
                  llvm::ArrayRef<llvm::Value*> arguments, llvm::Type* result);

}  // namespace heddle::builtins
