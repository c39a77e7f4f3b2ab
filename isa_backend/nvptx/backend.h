#pragma once

#include "absl/status/statusor.h"
#include "isa_backend/abi/kernel_code.h"
#include "isa_backend/transforms/output_options.h"
#include "isa_backend/transforms/pipeline.h"
#include "llvm/IR/Module.h"

namespace heddle::nvptx {

using BackendOptions = transforms::OutputOptions;

// Generates one variant of a kernel. `module` comes from transforms::ExtractKernel, and is used up.
absl::StatusOr<KernelCode> GenerateKernel(llvm::Module& module, const transforms::KernelRequest& request,
                                          const BackendOptions& options);

}  // namespace heddle::nvptx
