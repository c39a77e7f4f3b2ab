// Clang gives `long long` 128 bits. LLVM would leave dividing and converting it to a compiler runtime.
#pragma once

#include "llvm/IR/Function.h"

namespace heddle::builtins {

// Expands those operations into narrower ones and calls to undefined builtins.
void ExpandLongLong(llvm::Function& function);

}  // namespace heddle::builtins
