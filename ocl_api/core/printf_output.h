#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "ocl_api/hal/device.h"

namespace heddle::ocl {

// CL_DEVICE_PRINTF_BUFFER_SIZE, for each launch.
inline constexpr uint32_t kPrintfBufferBytes = 4 << 20;

absl::StatusOr<std::unique_ptr<hal::Memory>> CreatePrintfBuffer(hal::Device& device);

// Writes what a finished launch has printed to standard output.
absl::Status FlushPrintfBuffer(hal::Memory& buffer, std::span<const std::string> strings);

}  // namespace heddle::ocl
