#pragma once

#include <optional>

#include "isa_backend/cpu/kernel_traits.h"
#include "isa_backend/cpu/layout.h"
#include "isa_backend/transforms/pipeline.h"

namespace heddle::cpu {

// One part, along dimension 0.
Layout SimplestLayout(const transforms::KernelRequest& request, const KernelTraits& traits);

// Improves on it by putting the lanes along the dimension whose accesses are contiguous. For this and the next, the
// kernel's flow must be canonical, and its sub-group ids lowered.
Layout ChooseLanes(llvm::Function& kernel, const transforms::KernelRequest& request, const KernelTraits& traits);

// Adds parts, to hide latency and share loads.
Layout ChooseParts(llvm::Function& kernel, const transforms::KernelRequest& request, const Layout& layout,
                   std::optional<unsigned> forced_parts);

}  // namespace heddle::cpu
