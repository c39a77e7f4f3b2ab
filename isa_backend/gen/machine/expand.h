#pragma once

#include "absl/status/status.h"
#include "isa_backend/gen/machine/code.h"
#include "isa_backend/gen/machine/program.h"

namespace heddle::gen::machine {

// Appends the instructions for one operation, whose variables have addresses.
absl::Status ExpandOp(const Program& program, const Op& op, Lines& lines);

// The instruction that clears a flag for all lanes.
Instruction ClearFlag(const Program& program, uint8_t flag);

// Appends the instruction that sends a request from whole registers. A null operand is an absent one.
absl::Status AppendSend(const hw::Generation& generation, Instruction instruction, const Request& request,
                        Lines& lines);

}  // namespace heddle::gen::machine
