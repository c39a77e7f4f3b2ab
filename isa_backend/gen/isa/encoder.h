#pragma once

#include <cstddef>
#include <vector>

#include "absl/status/status.h"
#include "gpu_hw/generation.h"
#include "isa_backend/gen/isa/instruction.h"

namespace heddle::gen {

// Appends the instruction in the form that its `compacted` asks for. Fails, and appends nothing, if a value has no
// encoding; the other rules are Validate's.
absl::Status Encode(const hw::Generation& generation, const Instruction& instruction, std::vector<std::byte>& code);

bool HasCompactForm(const hw::Generation& generation, const Instruction& instruction);

}  // namespace heddle::gen
