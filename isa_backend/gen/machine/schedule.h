#pragma once

#include <cstdint>

#include "isa_backend/gen/machine/program.h"

namespace heddle::gen::machine {

// Reorders each block so that a value is computed just before the first use that needs it. That often frees registers,
// as when the elements of a vector type were worked on in turns.
void ComputeOnDemand(Program& program);

// Reorders each block so that loads start early and results are not needed at once, using about `spare_bytes` more
// register space than the present order does.
void Schedule(Program& program, uint32_t spare_bytes);

}  // namespace heddle::gen::machine
