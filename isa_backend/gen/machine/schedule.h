#pragma once

#include <cstdint>

#include "isa_backend/gen/machine/program.h"

namespace heddle::gen::machine {

// Reorders each block so that loads start early and results are not needed at once, using about `spare_bytes` more
// register space than the present order does.
void Schedule(Program& program, uint32_t spare_bytes);

}  // namespace heddle::gen::machine
