#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "isa_backend/abi/target_info.h"
#include "ocl_api/hal/device.h"

namespace heddle::cpu {

// The host's processor, running code for `target`. By default it has one thread for each usable core.
std::unique_ptr<hal::Device> CreateDevice(TargetInfo target, std::optional<uint32_t> threads);

}  // namespace heddle::cpu
