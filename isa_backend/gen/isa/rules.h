// The validator's parts. Each returns the first rule that the instruction breaks, or null.
#pragma once

#include <algorithm>

#include "gpu_hw/generation.h"
#include "isa_backend/gen/isa/instruction.h"
#include "isa_backend/gen/isa/opcodes.h"

namespace heddle::gen {

using BrokenRule = const char*;

// Both take arithmetic instructions only.
BrokenRule CheckTypes(const hw::Generation& generation, const Instruction& instruction);
BrokenRule CheckRegions(const hw::Generation& generation, const Instruction& instruction);

template <typename Test>
bool AnySource(const Instruction& instruction, Test test) {
  return std::ranges::any_of(SourcesOf(instruction), test);
}

template <typename Test>
bool AnyOperand(const Instruction& instruction, Test test) {
  return test(instruction.destination) || AnySource(instruction, test);
}

inline bool Is64Bit(const Operand& operand) { return SizeOf(operand.type) == 8; }

inline bool UsesType(const Instruction& instruction, Type type) {
  return AnyOperand(instruction, [&](const Operand& operand) { return operand.type == type; });
}

inline bool MultipliesDwords(const Instruction& instruction) {
  return instruction.opcode == Opcode::kMul && !AnySource(instruction, [](const Operand& source) {
           return IsFloat(source.type) || SizeOf(source.type) != 4;
         });
}

}  // namespace heddle::gen
