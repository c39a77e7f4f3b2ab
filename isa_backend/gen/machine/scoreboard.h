#pragma once

#include "gpu_hw/generation.h"
#include "isa_backend/gen/machine/code.h"

namespace heddle::gen::machine {

// Gives each instruction of Gen12 code the waits that it needs, adding sync instructions where it has no room for them.
void SetScoreboard(const hw::Generation& generation, Code& code);

}  // namespace heddle::gen::machine
