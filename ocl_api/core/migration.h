#pragma once

#include <cstddef>
#include <cstdint>

#include "absl/status/status.h"
#include "ocl_api/hal/device.h"

namespace heddle::ocl {

// A byte of any device's memory, of the host's, or of both.
struct Place {
  static Place In(hal::Memory& memory, uint64_t offset) {
    return {memory.host_view() != nullptr ? memory.host_view() + offset : nullptr, &memory, offset};
  }

  std::byte* host = nullptr;
  hal::Memory* memory = nullptr;
  uint64_t offset = 0;  // In `memory`.
};

// Returns when the bytes have moved, and waits for no stream.
absl::Status Migrate(const Place& from, const Place& to, uint64_t bytes);

}  // namespace heddle::ocl
