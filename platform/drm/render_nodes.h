#pragma once

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "platform/drm/i915.h"

namespace heddle::drm {

// Opens each render node that i915 drives. Fails only if there is none, and some node could not be opened.
absl::StatusOr<std::vector<std::unique_ptr<I915>>> OpenRenderNodes();

}  // namespace heddle::drm
