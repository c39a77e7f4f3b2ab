// Where a kernel's memory objects are: its constants, its local memory and its private variables.
#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "isa_backend/abi/gen_kernel.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/GlobalVariable.h"

namespace heddle::gen::lowering {

using ConstantOffsets = llvm::DenseMap<const llvm::GlobalVariable*, uint32_t>;  // In GenKernel::constants.

// Puts the module's variables that are in use, and the pointers among them, into `result`.
absl::StatusOr<ConstantOffsets> LayOutConstants(llvm::Function& kernel, GenKernel& result);

// Replaces the address of each object with integer arithmetic. Returns the size of a work-item's private memory.
uint64_t PlaceObjects(llvm::Function& kernel, const ConstantOffsets& constants);

}  // namespace heddle::gen::lowering
