#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "isa_backend/abi/kernel_abi.h"
#include "isa_backend/abi/target_info.h"
#include "llvm/IR/Module.h"

namespace heddle::frontend {

// Clang's, on each kernel: "true" or "false".
inline constexpr char kUniformGroupsAttribute[] = "uniform-work-group-size";

// Describes the kernels of a linked, unoptimised module, in source order. Its builtins are still undefined, and its
// program-scope variables are laid out.
// Fails with FailedPrecondition and a whole clang-style diagnostic if `target` cannot run one of them.
absl::StatusOr<std::vector<KernelAbi>> DescribeKernels(llvm::Module& module, const TargetInfo& target);

// Where each __local variable that `kernel` can reach lies in local memory. They end at KernelAbi::local_bytes, unless
// an optimiser has changed their alignment.
llvm::SmallVector<std::pair<llvm::GlobalVariable*, uint64_t>> LocalVariableOffsets(llvm::Function& kernel);

}  // namespace heddle::frontend
