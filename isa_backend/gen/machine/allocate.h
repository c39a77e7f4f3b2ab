#pragma once

#include <cstdint>

#include "absl/status/status.h"
#include "isa_backend/gen/machine/program.h"

namespace heddle::gen::machine {

// Gives each variable an address in the first `registers` registers. Returns false, and leaves the program fit for
// another try, if they do not all fit.
bool AllocateRegisters(Program& program, uint32_t registers);

// The same, but keeps what does not fit in scratch space.
absl::Status AllocateWithSpills(Program& program, uint32_t registers);

// How many registers hold a variable at some time.
uint32_t CountRegisters(const Program& program);

}  // namespace heddle::gen::machine
