#pragma once

#include <utility>

#include "absl/status/statusor.h"
#include "ocl_api/devices/transfer/registry.h"

namespace heddle::ocl {

// The transfer::Compiler that devices are lent. It goes through the program cache.
absl::StatusOr<std::pair<KernelAbi, KernelCode>> CompileBuiltin(const TargetInfo& target,
                                                                const transfer::CompileRequest& request);

}  // namespace heddle::ocl
