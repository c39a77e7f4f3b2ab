#pragma once

#include <span>
#include <string_view>

#include "absl/status/status.h"
#include "isa_backend/abi/kernel_abi.h"
#include "isa_backend/abi/target_info.h"
#include "llvm/IR/Module.h"

namespace heddle::frontend {

// Both fail with FailedPrecondition and a whole clang-style diagnostic.
absl::Status CheckSourceSize(std::string_view name, uint64_t bytes);

// Finds at build time what would fail at every launch. `kernels` describes the module's.
absl::Status CheckLimits(llvm::Module& module, std::span<const KernelAbi> kernels, const TargetInfo& target);

}  // namespace heddle::frontend
