// Programs in the format that Intel's own OpenCL driver loads.
#pragma once

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "gpu_hw/generation.h"
#include "isa_backend/abi/kernel_code.h"

namespace heddle::gen {

// What that driver guarantees: it counts work-items in 32 bits, and binds each buffer as a surface.
inline const LaunchAssumptions kIntelDriverAssumptions = {.small_grid = true, .small_buffers = true};

// `code` has an entry for each kernel, generated for ForIntelDriver's target under those assumptions. Refuses kernels
// that call printf, take images, or index a struct argument at run time.
absl::StatusOr<std::string> WriteZebin(const hw::Generation& generation, std::span<const KernelAbi> kernels,
                                       std::span<const KernelCode> code);

}  // namespace heddle::gen
