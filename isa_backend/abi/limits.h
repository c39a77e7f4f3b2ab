// Limits that are the same on every target. docs/builtins.md states them.
#pragma once

#include <cstdint>

namespace heddle {

// All of a program's together.
inline constexpr uint64_t kMaxProgramVariableBytes = uint64_t{1} << 30;

}  // namespace heddle
