#pragma once

#include <cstdint>

#include "isa_backend/cpu/layout.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/IRBuilder.h"

namespace heddle::cpu {

// Hands out the memory that one step has to itself. It is not on the stack: a work-group's can be many megabytes.
class PrivateMemory {
 public:
  // Emits the address of a new object.
  llvm::Value* Allocate(llvm::IRBuilderBase& builder, uint64_t bytes, llvm::Align alignment);
  // A multiple of every alignment.
  uint64_t bytes_per_step() const { return llvm::alignTo(used_, alignment_); }

 private:
  uint64_t used_ = 0;
  llvm::Align alignment_;
};

// Moves the kernel's allocas there. An array is interleaved by work-item where its accesses allow, so that one index
// in all lanes is one vector.
void PlacePrivateVariables(llvm::Function& kernel, const Layout& layout, PrivateMemory& memory);

}  // namespace heddle::cpu
