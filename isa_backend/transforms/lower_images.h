#pragma once

#include "absl/status/status.h"
#include "isa_backend/abi/kernel_abi.h"
#include "isa_backend/abi/kernel_code.h"
#include "llvm/IR/Function.h"

namespace heddle::transforms {

// Whether this is one of the library's functions that work on an unpacked image. Each handles every format and
// sampler, so inlining it after LowerImages, when those are constants, copies only the part that applies.
bool IsTexelFunction(const llvm::Function& function);

// Turns images into buffers and descriptors, and samplers into numbers. All other calls must be inlined.
absl::Status LowerImages(llvm::Function& function, const KernelAbi& abi, const LaunchAssumptions& assumptions);

}  // namespace heddle::transforms
