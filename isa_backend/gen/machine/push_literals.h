#pragma once

#include <cstdint>
#include <vector>

#include "isa_backend/gen/machine/program.h"

namespace heddle::gen::machine {

// Turns the moves that only load a constant into inputs, which cost no instruction. They follow the other inputs from
// `address` on, in at most `most` dwords. Returns what the thread must be given there.
std::vector<uint32_t> PushLiterals(Program& program, uint32_t address, uint32_t most);

}  // namespace heddle::gen::machine
