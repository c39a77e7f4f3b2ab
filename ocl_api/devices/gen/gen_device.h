#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "isa_backend/abi/target_info.h"
#include "isa_backend/gen/sim/options.h"
#include "ocl_api/devices/transfer/registry.h"
#include "ocl_api/hal/device.h"
#include "platform/drm/i915.h"

namespace heddle::intel {

// From a product's name to what the compiler makes for it.
using TargetFinder = absl::FunctionRef<absl::StatusOr<TargetInfo>(std::string_view name)>;

// The supported GPUs behind the machine's render nodes. Fails only if there are nodes and none can be used.
absl::StatusOr<std::vector<std::unique_ptr<hal::Device>>> CreateDevices(TargetFinder find_target,
                                                                        const transfer::Compiler& compile);

// The same driver, on a simulator in this process. For `compresses`, see compression.h.
absl::StatusOr<std::unique_ptr<hal::Device>> CreateSimulatedDevice(std::string_view product,
                                                                   const gen::sim::Options& options, bool compresses,
                                                                   TargetFinder find_target,
                                                                   const transfer::Compiler& compile);

enum class NodeKind : uint8_t { kHardware, kSimulator, kCompressingSimulator };

absl::StatusOr<std::unique_ptr<hal::Device>> CreateDevice(std::unique_ptr<drm::I915> node, NodeKind kind,
                                                          TargetFinder find_target, const transfer::Compiler& compile);

}  // namespace heddle::intel
