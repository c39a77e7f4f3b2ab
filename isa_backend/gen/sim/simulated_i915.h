#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "gpu_hw/product.h"
#include "isa_backend/gen/sim/options.h"
#include "platform/drm/i915.h"
#include "platform/task/pool.h"

namespace heddle::gen::sim {

// Opens a render node whose GPU is simulated. A batch runs within the ioctl that submits it, on the caller and `pool`.
//
// A batch that the simulator refuses is a hang: the reason is logged, the submission and all later ones of its context
// fail with EIO, and the context's reset statistics count it.
absl::StatusOr<std::unique_ptr<drm::I915>> OpenSimulatedI915(const hw::Product& product, Options options,
                                                             task::Pool& pool);

}  // namespace heddle::gen::sim
