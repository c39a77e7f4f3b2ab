// Assembly text in the syntax of Intel's assembler, IGA.
#pragma once

#include <span>
#include <string>

#include "gpu_hw/generation.h"
#include "isa_backend/gen/isa/instruction.h"

namespace heddle::gen {

// One line without its end, with branch targets as byte offsets.
std::string Print(const hw::Generation& generation, const Instruction& instruction);

// A whole kernel, with a label at each branch target so that it can be edited and assembled again.
std::string PrintKernel(const hw::Generation& generation, std::span<const Instruction> instructions);

}  // namespace heddle::gen
