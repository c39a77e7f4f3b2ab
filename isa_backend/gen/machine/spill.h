#pragma once

#include <cstdint>
#include <span>

#include "absl/status/status.h"
#include "isa_backend/gen/machine/lifetimes.h"
#include "isa_backend/gen/machine/program.h"

namespace heddle::gen::machine {

// Moves variables to scratch space: each operation that mentions one gets a short-lived copy of its own.
absl::Status Spill(Program& program, std::span<const uint32_t> variables, std::span<const Lifetime> lifetimes);

}  // namespace heddle::gen::machine
