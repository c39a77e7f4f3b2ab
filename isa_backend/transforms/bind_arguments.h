#pragma once

#include "isa_backend/abi/kernel_abi.h"
#include "isa_backend/abi/kernel_code.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/IRBuilder.h"

namespace heddle::transforms {

// Returns a new function without parameters that calls `kernel`. It takes buffers from primitives and values from the
// argument block, or from the assumptions where those know them.
llvm::Function& BindArguments(llvm::Function& kernel, const KernelAbi& abi, const LaunchAssumptions& assumptions);

llvm::Value* AddressInBlock(llvm::IRBuilderBase& builder, const KernelAbi& abi, uint64_t offset);

// Lowers the primitives that stand for buffers and for fields of the LaunchHeader. What is left of them refers to
// kArguments, and to kLocalMemory at offset 0. Alias analysis knows less afterwards.
void ReadArgumentBlock(llvm::Function& function, const KernelAbi& abi);

}  // namespace heddle::transforms
