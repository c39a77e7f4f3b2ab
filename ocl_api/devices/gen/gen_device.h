#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "isa_backend/abi/target_info.h"
#include "isa_backend/gen/sim/options.h"
#include "ocl_api/hal/device.h"
#include "platform/drm/i915.h"

namespace heddle::intel {

// From a product's name to what the compiler makes for it.
using TargetFinder = absl::FunctionRef<absl::StatusOr<TargetInfo>(std::string_view name)>;

// The supported GPUs behind the machine's render nodes. Fails only if there are nodes and none can be used.
absl::StatusOr<std::vector<std::unique_ptr<hal::Device>>> CreateDevices(TargetFinder find_target);

// The same driver, on a simulator in this process.
absl::StatusOr<std::unique_ptr<hal::Device>> CreateSimulatedDevice(std::string_view product,
                                                                   const gen::sim::Options& options,
                                                                   TargetFinder find_target);

absl::StatusOr<std::unique_ptr<hal::Device>> CreateDevice(std::unique_ptr<drm::I915> node, std::string_view name_suffix,
                                                          TargetFinder find_target);

}  // namespace heddle::intel
