#pragma once

#include "llvm/IR/Function.h"

namespace heddle::gen::lowering {

// Gives each access through a generic pointer one copy for each kind of memory, chosen by the pointer's tag.
void DispatchGenericAccesses(llvm::Function& kernel);

}  // namespace heddle::gen::lowering
