// What each arithmetic opcode computes, on all channels at once.
#pragma once

#include <array>
#include <cstdint>

#include "gpu_hw/generation.h"
#include "isa_backend/gen/isa/instruction.h"

namespace heddle::gen::sim {

template <typename Lane>
struct Inputs {
  std::array<const Lane*, 3> sources;  // For mac and mach, the third is the accumulator.
  uint32_t count;
  uint32_t predicate;
  const Instruction* instruction;
};

template <typename Lane>
struct Semantics {
  using Compute = void (*)(const Inputs<Lane>& inputs, Lane* results);

  Compute result = nullptr;       // Null if the instruction is not modelled for this kind of type.
  Compute accumulator = nullptr;  // What AccWrEn writes, where that is not the result.
  // What goes to the flag, where the condition does not test the result.
  uint32_t (*flag)(const Inputs<Lane>& inputs) = nullptr;
};

// Lane is int32_t, int64_t or Int128, wide enough to give the exact result where that matters, or float or double.
// cmp has no result here: it follows from the flag.
template <typename Lane>
Semantics<Lane> SemanticsOf(const hw::Generation& generation, const Instruction& instruction);

}  // namespace heddle::gen::sim
