#pragma once

#include "absl/status/status.h"
#include "gpu_hw/generation.h"
#include "isa_backend/gen/isa/instruction.h"

namespace heddle::gen {

// Checks the hardware's rules for one instruction: types, regions, modifiers, flags and payloads. Hardware reports no
// breach of them; it computes something else. The error states the first rule that is broken.
absl::Status Validate(const hw::Generation& generation, const Instruction& instruction);

}  // namespace heddle::gen
