// How a kernel gets at its argument block: in registers where it can, and otherwise through a surface.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "isa_backend/gen/lowering/bindings.h"
#include "llvm/IR/Function.h"

namespace heddle::gen::lowering {

// Intel's driver puts arguments only in registers, so a struct that is indexed at run time needs its private copy.
void KeepCopiesOfStructs(llvm::Function& kernel);

// The offset, if the instruction loads from a constant one in the argument block.
std::optional<uint64_t> ArgumentOffset(const llvm::Instruction& instruction);

// Turns those loads into Native::kArgument.
void ReadArguments(llvm::Function& kernel);

// Returns GenKernel::pushed_dwords: those that the kernel still reads. If they are many, it loads the rest.
std::vector<uint32_t> PushArguments(llvm::Function& kernel, const hw::Generation& generation, const KernelAbi& abi,
                                    bool for_intel_driver, Bindings& bindings);

}  // namespace heddle::gen::lowering
