// OpenCL's images and samplers as the hardware's state.
#pragma once

#include <cstdint>
#include <optional>

#include "gpu_hw/generation.h"
#include "gpu_hw/state.h"
#include "isa_backend/abi/image.h"
#include "isa_backend/abi/kernel_abi.h"

namespace heddle::intel {

// Empty if the hardware cannot take this format or layout for the argument's kind of access. The kernel then works on
// the texels in software.
std::optional<hw::SurfaceState> ImageSurface(const hw::Generation& generation, const KernelArgument& argument,
                                             const ImageDescriptor& image);

// From SamplerBits. The border colour is left for the caller, and is all zeros.
hw::SamplerState SamplerFor(uint32_t bits);

}  // namespace heddle::intel
