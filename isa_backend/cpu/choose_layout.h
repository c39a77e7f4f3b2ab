#pragma once

#include <optional>

#include "isa_backend/cpu/kernel_traits.h"
#include "isa_backend/cpu/layout.h"
#include "isa_backend/transforms/pipeline.h"

namespace heddle::cpu {

// One part, along dimension 0.
Layout SimplestLayout(const transforms::KernelRequest& request, const KernelTraits& traits);

// Improves on it: picks the dimension whose accesses are contiguous, and adds parts to hide latency and share loads.
// The kernel's flow must be canonical, and its sub-group ids lowered.
Layout ChooseLayout(llvm::Function& kernel, const transforms::KernelRequest& request, const KernelTraits& traits,
                    std::optional<unsigned> forced_parts);

}  // namespace heddle::cpu
