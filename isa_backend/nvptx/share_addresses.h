#pragma once

#include "llvm/IR/Function.h"

namespace heddle::nvptx {

// Gives each access that is a constant distance from an earlier one that address plus the distance, which the
// instruction has room for. LLVM cannot see most such distances, since a 32-bit index might wrap.
void ShareAddresses(llvm::Function& kernel, bool small_buffers);

}  // namespace heddle::nvptx
