// to_global, to_local and to_private. In the few programs that call them, a generic pointer carries the address space
// that it came from in two high bits, which are cleared wherever it is used. Other programs pay nothing.
#pragma once

#include "llvm/IR/Module.h"

namespace heddle::builtins {

bool IsAddressSpaceQuery(const llvm::Function& function);

// Must run before the library is linked, whose code expects plain pointers.
void LowerAddressSpaceQueries(llvm::Module& module);

}  // namespace heddle::builtins
