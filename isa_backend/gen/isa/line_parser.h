#pragma once

#include <array>
#include <string_view>

#include "absl/status/statusor.h"
#include "gpu_hw/generation.h"
#include "isa_backend/gen/isa/instruction.h"

namespace heddle::gen {

struct ParsedLine {
  Instruction instruction;
  std::array<std::string_view, 2> labels;  // Of jip and uip, where the line names them.
};

// One instruction, without a comment.
absl::StatusOr<ParsedLine> ParseLine(const hw::Generation& generation, std::string_view line);

}  // namespace heddle::gen
