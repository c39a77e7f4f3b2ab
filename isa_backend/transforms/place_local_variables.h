#pragma once

#include <cstdint>
#include <utility>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/GlobalVariable.h"

namespace heddle::transforms {

// Replaces each __local variable, a global that only `function` uses, with kLocalMemory at its offset.
void PlaceLocalVariables(llvm::Function& function, llvm::ArrayRef<std::pair<llvm::GlobalVariable*, uint64_t>> offsets);

}  // namespace heddle::transforms
