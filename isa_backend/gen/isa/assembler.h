#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "gpu_hw/generation.h"
#include "isa_backend/gen/isa/instruction.h"

namespace heddle::gen {

// Reads the printer's syntax: an instruction or a label on each line, and comments after "//". An error names the line.
absl::StatusOr<std::vector<Instruction>> Parse(const hw::Generation& generation, std::string_view text);

// Parses and encodes. It does not validate, so that illegal code can be written on purpose.
absl::StatusOr<std::vector<std::byte>> Assemble(const hw::Generation& generation, std::string_view text);

}  // namespace heddle::gen
