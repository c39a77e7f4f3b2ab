// What is true of an opcode in every generation that has it.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "isa_backend/gen/isa/instruction.h"

namespace heddle::gen {

// Which operands an instruction has.
enum class Form : uint8_t {
  kBare,     // None.
  kWait,     // A notification register.
  kSync,     // Null, or an immediate set of tokens.
  kUnary,    // A destination and one source.
  kBinary,   // A destination and two sources; for math, see SourceCount.
  kTernary,  // A destination and three sources.
  kJump,     // jip.
  kFork,     // jip and uip.
  kCall,     // A destination for the return address, and jip.
  kReturn,   // A source with the return address.
  kSend,
};

enum OpcodeTrait : uint8_t {
  kIntegerOnly = 1,
  kFloatOnly = 2,
  kLogic = 4,  // Negating a source inverts its bits.
  kNoSourceModifiers = 8,
  kNoSaturation = 16,
  kNoCondition = 32,
  kNeedsCondition = 64,
  kDwordOnly = 128,
};

struct OpcodeInfo {
  Opcode opcode;
  std::string_view name;
  Form form;
  uint8_t traits = 0;

  constexpr bool Has(OpcodeTrait trait) const { return (traits & trait) != 0; }
};

std::span<const OpcodeInfo> Opcodes();
const OpcodeInfo& Describe(Opcode opcode);

// Whether it computes a destination from regions of its sources.
bool IsArithmetic(Opcode opcode);
// Of an arithmetic instruction; zero for any other.
uint32_t SourceCount(const Instruction& instruction);
inline std::span<const Operand> SourcesOf(const Instruction& instruction) {
  return std::span(instruction.sources).first(SourceCount(instruction));
}
// Whether its operands name macro registers in place of regions.
bool IsMacro(const Instruction& instruction);
// Whether it is invm or rsqtm, whose flag tells the channels that need no further steps.
bool HasEarlyOut(const Instruction& instruction);
// smov is this, in the channels whose bits its immediate has.
Instruction MoveOf(Instruction smov);
// Whether a Gen12 EU completes it out of order, under a scoreboard token.
bool IsOutOfOrder(Opcode opcode);
// Whether it is sends or sendsc, the forms with two payloads before Gen12.
bool IsSplitSend(Opcode opcode);
// Whether it may take its target from sources[0].
bool MayJumpIndirectly(Opcode opcode);

}  // namespace heddle::gen
