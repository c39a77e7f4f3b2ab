#pragma once

#include <cstdint>

#include "isa_backend/gen/machine/code.h"
#include "isa_backend/gen/machine/program.h"

namespace heddle::gen::machine {

// Without goto, the branches keep the registers from this one on for themselves.
inline constexpr uint8_t kAwaitedBlocksRegister = hw::kRegisterCount - 2;

// Given the instructions of each block's operations, adds those that lead the thread and its lanes between blocks.
Code AddBranches(const Program& program, Code bodies);

}  // namespace heddle::gen::machine
