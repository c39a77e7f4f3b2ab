// From a kernel's IR to the small subset of it that instruction selection takes.
#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "gpu_hw/generation.h"
#include "isa_backend/abi/gen_kernel.h"
#include "isa_backend/gen/lowering/grid.h"
#include "isa_backend/transforms/pipeline.h"

namespace heddle::gen::lowering {

struct Options {
  std::optional<unsigned> width;  // In place of the compiler's choice, where the kernel leaves one.
  bool for_intel_driver = false;
  bool print_stages = false;  // To standard error.
};

struct LoweredKernel {
  llvm::Function* function = nullptr;
  Grid grid;
  uint64_t private_bytes = 0;  // Of each work-item.
  GenKernel description;       // Its surfaces, constants and pushed dwords.
};

// `module` comes from transforms::ExtractKernel.
absl::StatusOr<LoweredKernel> Lower(llvm::Module& module, const transforms::KernelRequest& request,
                                    const hw::Generation& generation, const Options& options);

}  // namespace heddle::gen::lowering
