// Variables that outlive a work-item become addresses in the memory that the runtime provides.
#pragma once

#include <utility>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/GlobalVariable.h"

namespace heddle::transforms {

// Replaces the function's uses of each __local variable by the kLocalMemory primitive at its offset.
void PlaceLocalVariables(llvm::Function& function, llvm::ArrayRef<std::pair<llvm::GlobalVariable*, uint64_t>> offsets);

// Replaces its uses of the variables that the program's kernels share by addresses in the buffer of `argument`.
void PlaceProgramVariables(llvm::Function& function, unsigned argument);

}  // namespace heddle::transforms
