#pragma once

#include "absl/status/status.h"
#include "llvm/IR/Module.h"

namespace heddle::nvptx {

// to_global, to_local and to_private, which the GPU answers from the address. This must precede linking the library,
// whose tagged pointers would not survive a cast to shared memory.
void LowerAddressSpaceQueries(llvm::Module& module);

// Renumbers the address spaces of the entry and its tables. Global and local have the same numbers in SPIR and NVPTX.
// Private, constant and generic pointers all become NVPTX's generic ones, and LLVM infers where most of them point.
absl::Status RenumberAddressSpaces(llvm::Function& entry);

}  // namespace heddle::nvptx
