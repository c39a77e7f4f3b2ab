#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "gpu_hw/generation.h"
#include "isa_backend/gen/sim/address_space.h"
#include "isa_backend/gen/sim/gem_objects.h"
#include "platform/drm/i915.h"

namespace heddle::gen::sim {

// A request to execute, with its objects placed and its relocations applied.
struct Submission {
  // Objects that are not pinned get other addresses than in the submission numbered one less, so that a missing
  // relocation shows. Fails with NotFound for an unknown handle, and with ResourceExhausted if the objects do not fit.
  static absl::StatusOr<Submission> Prepare(const hw::Generation& generation, const GemObjects& objects,
                                            const drm_i915_gem_execbuffer2& request, uint64_t number);

  AddressSpace memory;
  uint64_t batch;
};

}  // namespace heddle::gen::sim
