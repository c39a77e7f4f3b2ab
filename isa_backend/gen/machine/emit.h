#pragma once

#include <cstddef>
#include <vector>

#include "absl/status/statusor.h"
#include "isa_backend/gen/machine/program.h"

namespace heddle::gen::machine {

// How many registers, from the first, variables may have.
uint32_t AllocatableRegisters(const hw::Generation& generation);

// The machine code of a program whose variables have addresses. Each instruction is validated.
absl::StatusOr<std::vector<std::byte>> Emit(const Program& program);

}  // namespace heddle::gen::machine
