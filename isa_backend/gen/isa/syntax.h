// The words of Intel's assembly syntax, shared by the printer and the assembler.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>

#include "gpu_hw/generation.h"
#include "isa_backend/gen/isa/instruction.h"
#include "isa_backend/gen/isa/opcodes.h"

namespace heddle::gen {

template <typename T>
struct Word {
  T value;
  std::string_view text;
};

// Every value of T that the hardware defines. The argument only selects the table.
std::span<const Word<Type>> Words(Type);
std::span<const Word<File>> Words(File);
std::span<const Word<MathFunction>> Words(MathFunction);
std::span<const Word<SyncFunction>> Words(SyncFunction);
std::span<const Word<SharedFunction>> Words(SharedFunction);
std::span<const Word<Condition>> Words(Condition);
std::span<const Word<Predicate>> Words(Predicate);

// The options between braces that are one member each, in printing order; EOT is apart.
using Option = bool Instruction::*;
std::span<const Word<Option>> Words(Option);

template <typename T>
std::optional<std::string_view> NameOf(T value) {
  const auto words = Words(value);
  const auto found = std::ranges::find(words, value, &Word<T>::value);
  return found == words.end() ? std::nullopt : std::optional(found->text);
}

template <typename T>
std::optional<T> ValueNamed(std::string_view text) {
  const auto words = Words(T());
  const auto found = std::ranges::find(words, text, &Word<T>::text);
  return found == words.end() ? std::nullopt : std::optional(found->value);
}

// Whether the file's registers are written with a number, as in "a0" but not "ip".
bool IsNumbered(File file);
// How many bytes one step of the written subregister is.
uint32_t SubregisterUnit(const Operand& operand);

// Atomic and Switch share a field, and this is its third value.
inline constexpr std::string_view kNoPreemption = "NoPreempt";

// Whether it is written with an execution size and a channel offset.
inline bool HasChannels(Opcode opcode) { return Describe(opcode).form > Form::kSync && opcode != Opcode::kJmpi; }

// Whether a branch is written with a second target.
inline bool HasUip(const hw::Generation& generation, Opcode opcode) {
  return Describe(opcode).form == Form::kFork && (opcode != Opcode::kElse || generation.id >= hw::GenerationId::kGen8);
}

// Before Gen12 the written extended descriptor includes these.
inline constexpr uint32_t kSharedFunctionMask = 0xf;
inline constexpr uint32_t kEndOfThreadBit = 0x20;

}  // namespace heddle::gen
