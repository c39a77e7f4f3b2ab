#pragma once

#include <cstdint>
#include <vector>

#include "gpu_hw/generation.h"
#include "isa_backend/gen/isa/instruction.h"

namespace heddle::gen {

// Legal instructions of every form, about a third of them compacted. Each branch targets an instruction among them.
std::vector<Instruction> RandomInstructions(const hw::Generation& generation, uint32_t seed, uint32_t count);

}  // namespace heddle::gen
