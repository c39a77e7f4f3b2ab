#pragma once

#include <optional>
#include <variant>

#include "absl/status/statusor.h"
#include "ocl_api/devices/cpu/transfers.h"
#include "ocl_api/devices/gen/gpu.h"
#include "ocl_api/devices/transfer/planner.h"
#include "ocl_api/hal/work.h"
#include "platform/base/status_macros.h"

namespace heddle::intel {

// Who does what work. Built-in kernels do the transfers within the GPU's memory, so that it need not drain for them.
// The host does those that involve pages of its own, which the GPU would first have to pin.
struct Engines {
  static bool IsForGpu(const hal::Work& work) {
    const auto* copy = std::get_if<hal::Copy>(&work);
    return copy != nullptr ? !copy->InvolvesHost()
                           : std::holds_alternative<hal::Launch>(work) || std::holds_alternative<hal::Fill>(work);
  }

  // For work that is for the GPU. The launch may point into `plan`.
  absl::StatusOr<hal::Launch> LaunchOf(const hal::Work& work, std::optional<transfer::Plan>& plan) {
    if (const auto* launch = std::get_if<hal::Launch>(&work)) return *launch;
    const auto* copy = std::get_if<hal::Copy>(&work);
    ASSIGN_OR_RETURN(plan, copy != nullptr ? planner.Copy(*copy) : planner.Fill(std::get<hal::Fill>(work)));
    return plan->launch();
  }

  // For the rest.
  absl::Status RunOnHost(const hal::Work& work) const {
    if (const auto* call = std::get_if<hal::HostCall>(&work)) return call->run();
    if (const auto* copy = std::get_if<hal::Copy>(&work)) on_host.Copy(*copy);
    return absl::OkStatus();
  }

  Gpu& gpu;
  transfer::Planner planner;
  const cpu::Transfers on_host;
};

}  // namespace heddle::intel
