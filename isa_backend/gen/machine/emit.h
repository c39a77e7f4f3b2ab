#pragma once

#include <cstddef>
#include <vector>

#include "absl/status/statusor.h"
#include "isa_backend/gen/machine/program.h"

namespace heddle::gen::machine {

// How many registers, from the first, variables may have.
uint32_t AllocatableRegisters(const hw::Generation& generation);

// The machine code of a program whose variables have addresses. Each instruction is validated. `scratch_bytes` is what
// a thread needs for its spills and private variables.
absl::StatusOr<std::vector<std::byte>> Emit(const Program& program, uint32_t scratch_bytes);

}  // namespace heddle::gen::machine
