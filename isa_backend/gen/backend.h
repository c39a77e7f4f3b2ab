// The Intel GPU back end.
#pragma once

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "isa_backend/abi/kernel_code.h"
#include "isa_backend/transforms/output_options.h"
#include "isa_backend/transforms/pipeline.h"

namespace heddle::gen {

// The code is a GenKernel.
struct BackendOptions : transforms::OutputOptions {
  std::optional<unsigned> width;      // 8, 16 or 32, where the kernel's sub-groups leave a choice.
  std::optional<unsigned> registers;  // Fewer than there are, to force spills.
};

// Generates one variant of a kernel. `module` comes from transforms::ExtractKernel, and is used up.
absl::StatusOr<KernelCode> GenerateKernel(llvm::Module& module, const transforms::KernelRequest& request,
                                          const BackendOptions& options);

}  // namespace heddle::gen
