// Programs in the format that Intel's own OpenCL driver loads.
#pragma once

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "gpu_hw/generation.h"
#include "isa_backend/abi/kernel_code.h"
#include "isa_backend/abi/program_binary.h"

namespace heddle::gen {

// What that driver guarantees: it counts work-items in 32 bits, and binds each buffer and image as a surface.
inline const LaunchAssumptions kIntelDriverAssumptions = {
    .small_grid = true, .small_buffers = true, .whole_buffers = true, .hardware_images = true};

// `code` has an entry for each kernel, generated for ForIntelDriver's target under those assumptions.
absl::StatusOr<std::string> WriteZebin(const hw::Generation& generation, const ProgramBinary& program,
                                       std::span<const KernelCode> code);

}  // namespace heddle::gen
