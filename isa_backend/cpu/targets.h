#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "isa_backend/abi/target_info.h"

namespace heddle::cpu {

// As on most GPUs. Programs tend to use the largest size, whose state then still fits the first-level cache.
inline constexpr uint32_t kMaxWorkGroupSize = 1024;

// The values of LaunchAssumptions::tuning. Estimates are rough, so the runtime races second choices against the first.
enum Tuning : uint32_t { kByEstimate, kFewerParts, kOneLane, kOtherVectors, kMoreLanes, kMoreParts, kTuningCount };

inline absl::Status NoSuchTuning() { return absl::NotFoundError("the tuning does not apply"); }

// "host", which is the processor that this runs on, and the levels of the x86-64 psABI.
std::vector<std::string> TargetNames();
std::optional<TargetInfo> FindTarget(std::string_view name);

}  // namespace heddle::cpu
