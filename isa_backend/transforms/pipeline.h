// The steps that every back end starts with.
#pragma once

#include "absl/status/statusor.h"
#include "isa_backend/abi/kernel_abi.h"
#include "isa_backend/abi/kernel_code.h"
#include "isa_backend/abi/target_info.h"
#include "isa_backend/transforms/pass_runner.h"
#include "llvm/IR/Module.h"

namespace heddle::transforms {

// What to generate code for.
struct KernelRequest {
  const TargetInfo& target;
  const KernelAbi& abi;
  const LaunchAssumptions& assumptions;
};

// Turns a module from ExtractKernel into a single function without parameters, specialised to the assumptions. It calls
// only primitives and LLVM's intrinsics. `lower_texels` may replace calls to texel functions before they are inlined.
absl::StatusOr<llvm::Function*> FlattenKernel(llvm::Module& module, const KernelRequest& request, PassRunner& passes,
                                              llvm::function_ref<absl::Status(llvm::Function&)> lower_texels = nullptr);

// Optimises that function as the code of one work-item. Afterwards it has no vector types and no memory intrinsics.
absl::Status OptimiseKernel(llvm::Function& function, PassRunner& passes);

// The same, but leaves the vector types.
void OptimiseKeepingVectors(llvm::Function& function, PassRunner& passes);

}  // namespace heddle::transforms
