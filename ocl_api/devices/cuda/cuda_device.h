#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "isa_backend/abi/target_info.h"
#include "ocl_api/devices/transfer/registry.h"
#include "ocl_api/hal/device.h"
#include "platform/cuda/driver.h"

namespace heddle::cuda {

// From a compute capability, such as 90, to the target whose code runs on it.
using TargetFinder = absl::FunctionRef<std::optional<TargetInfo>(int capability)>;

// A device for each GPU that has a target. None takes any of its GPU's resources until it is used.
absl::StatusOr<std::vector<std::unique_ptr<hal::Device>>> CreateDevices(const Driver& driver, TargetFinder find_target,
                                                                        const transfer::Compiler& compile);

}  // namespace heddle::cuda
