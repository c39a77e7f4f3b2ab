#pragma once

#include "isa_backend/gen/machine/program.h"

namespace heddle::gen::machine {

// Removes the copies that phis left behind, wherever source and destination can be one variable.
void CoalesceCopies(Program& program);

// Computes a value that only a payload needs in its place there.
void ComputeIntoPayloads(Program& program);

}  // namespace heddle::gen::machine
