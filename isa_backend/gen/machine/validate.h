#pragma once

#include <string_view>

#include "absl/status/status.h"
#include "isa_backend/gen/machine/program.h"

namespace heddle::gen::machine {

// Checks the flow, that operands lie within their variables, and that variables and flags are written before they are
// read on every path. An error names `stage`, which has just run.
absl::Status ValidateProgram(const Program& program, std::string_view stage);

// The same, and that variables have proper addresses, which no two share while both are live. It works that out from
// the flow, not from the allocator's lifetimes.
absl::Status ValidateAllocation(const Program& program);

}  // namespace heddle::gen::machine
