// Instructions with their registers, before branch targets have offsets.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "isa_backend/gen/isa/instruction.h"

namespace heddle::gen::machine {

struct Line {
  Instruction instruction;
  // Indices into the Code. A branch without `jip` has the next instruction there.
  std::optional<uint32_t> jip;
  std::optional<uint32_t> uip;
  // The bytes of the register file within which an indirect source stays.
  uint16_t indirect_start = 0;
  uint16_t indirect_bytes = 0;
};

using Lines = std::vector<Line>;
using Code = std::vector<Lines>;  // In parts that a branch may lead to.

}  // namespace heddle::gen::machine
