// Limits that are the same on every target. docs/builtins.md states them.
#pragma once

#include <cstdint>

namespace heddle {

// Of a source, of each file that it includes, and of a SPIR-V module.
inline constexpr uint64_t kMaxSourceBytes = uint64_t{64} << 20;
// Once macros are expanded.
inline constexpr uint64_t kMaxTokens = 30'000'000;
inline constexpr uint64_t kMaxTokensInExpression = 100'000;

// Of a kernel once its calls are inlined. Calls that double at each level would otherwise exhaust memory. Real kernels
// stay below a tenth of this.
inline constexpr uint64_t kMaxInstructions = 4'000'000;

// Each for all of a program's together.
inline constexpr uint64_t kMaxConstantBytes = uint64_t{256} << 20;
inline constexpr uint64_t kMaxProgramVariableBytes = uint64_t{1} << 30;

inline constexpr uint64_t kMaxBinaryBytes = uint64_t{2} << 30;

}  // namespace heddle
