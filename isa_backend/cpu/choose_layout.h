#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "isa_backend/cpu/kernel_traits.h"
#include "isa_backend/cpu/layout.h"
#include "isa_backend/transforms/pipeline.h"

namespace heddle::cpu {

// One part, along dimension 0.
Layout SimplestLayout(const transforms::KernelRequest& request, const KernelTraits& traits);

// Whether a layout may have other lanes than that one.
bool MayChooseLanes(const transforms::KernelRequest& request, const KernelTraits& traits);

// The next two follow LaunchAssumptions::tuning, and return NotFound for one that has no chance.

// Improves on it by putting the lanes along the dimension whose accesses are contiguous. For this and the next, the
// kernel's flow must be canonical, and its sub-group ids lowered.
absl::StatusOr<Layout> ChooseLanes(llvm::Function& kernel, const transforms::KernelRequest& request,
                                   const KernelTraits& traits);

// Adds parts, to hide latency and share loads.
absl::StatusOr<Layout> ChooseParts(llvm::Function& kernel, const transforms::KernelRequest& request,
                                   const Layout& layout, std::optional<unsigned> forced_parts);

}  // namespace heddle::cpu
