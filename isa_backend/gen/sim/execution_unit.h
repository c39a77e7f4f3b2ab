#pragma once

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "isa_backend/gen/sim/thread.h"

namespace heddle::gen::sim {

// Runs a thread until it waits, ends or fails, or for `budget` instructions. Leaves the host's rounding mode changed.
void RunThread(Thread& thread, uint32_t budget);

// The same, calling `observe` with the enabled channels before each instruction.
void RunThread(Thread& thread, uint32_t budget, absl::FunctionRef<void(uint32_t channels)> observe);

}  // namespace heddle::gen::sim
