#include <algorithm>

#include "isa_backend/gen/isa/rules.h"

namespace heddle::gen {
namespace {

bool IsFloatOperand(const Operand& operand) { return IsFloat(operand.type); }
bool IsIntegerOperand(const Operand& operand) { return !IsFloat(operand.type); }
bool IsByte(const Operand& operand) { return SizeOf(operand.type) == 1; }
bool IsImmediate(const Operand& operand) { return operand.file == File::kImmediate; }
bool IsAccumulator(const Operand& operand) { return operand.file == File::kAccumulator; }
bool IsNarrowRegister(const Operand& operand) { return operand.file != File::kImmediate && SizeOf(operand.type) != 4; }

BrokenRule CheckNativeTypes(const hw::Generation& generation, const Instruction& instruction) {
  if (!generation.has_half && UsesType(instruction, Type::kHF)) return "this generation has no halves";
  if (!generation.has_mixed_float && UsesType(instruction, Type::kHF) && instruction.opcode != Opcode::kMov &&
      (UsesType(instruction, Type::kF) || instruction.opcode == Opcode::kMath)) {
    return "on this chip only mov mixes halves and floats, and math takes no halves";
  }
  if (!generation.has_double && UsesType(instruction, Type::kDF)) return "this generation has no doubles";
  if (!generation.has_int64 && (UsesType(instruction, Type::kQ) || UsesType(instruction, Type::kUQ))) {
    return "this generation has no 64-bit integers";
  }
  if (AnyOperand(instruction, Is64Bit) && (AnyOperand(instruction, IsByte) || UsesType(instruction, Type::kHF))) {
    return "a 64-bit type does not convert to or from a byte or a half";
  }
  if (AnySource(instruction, IsFloatOperand) && AnySource(instruction, IsIntegerOperand)) {
    return "the sources must be all integers or all floats";
  }
  if (SourceCount(instruction) > 1 && UsesType(instruction, Type::kDF) &&
      AnySource(instruction, [&](const Operand& source) { return source.type != instruction.sources[0].type; })) {
    return "doubles do not mix with other sources";
  }
  // The byte path into the second and third sources left with Align16.
  if (generation.has_align1_ternary && std::ranges::any_of(SourcesOf(instruction).subspan(1), IsByte)) {
    return "only the first source may be a byte";
  }
  return nullptr;
}

BrokenRule CheckTraits(const Instruction& instruction) {
  const OpcodeInfo& info = Describe(instruction.opcode);
  if (info.Has(kIntegerOnly) && AnyOperand(instruction, IsFloatOperand)) return "this opcode takes only integers";
  if (info.Has(kFloatOnly) && AnySource(instruction, IsIntegerOperand)) return "this opcode takes only floats";
  if (info.Has(kDwordOnly) && AnyOperand(instruction, IsNarrowRegister)) return "this opcode takes only dwords";
  if (info.Has(kNoSourceModifiers) && AnySource(instruction, IsModified))
    return "this opcode takes no source modifiers";
  if (info.Has(kLogic) && AnySource(instruction, [](const Operand& source) { return source.absolute; })) {
    return "logic takes no absolute value";
  }
  if (info.Has(kNoSaturation) && instruction.saturate) return "this opcode does not saturate";
  const bool has_condition = instruction.condition != Condition::kNone;
  if (info.Has(kNoCondition) && has_condition) return "this opcode takes no condition";
  if (info.Has(kNeedsCondition) && !has_condition) return "this opcode needs a condition";
  if (instruction.opcode == Opcode::kCsel && instruction.predicate != Predicate::kNone)
    return "csel takes no predicate";
  if (instruction.opcode == Opcode::kSel && has_condition && instruction.predicate != Predicate::kNone) {
    return "sel takes a predicate or a condition, not both";
  }
  return nullptr;
}

BrokenRule CheckMultiply(const hw::Generation& generation, const Instruction& instruction) {
  const auto& [first, second, third] = instruction.sources;
  if (instruction.opcode == Opcode::kMad && !IsFloat(first.type)) {
    if (!generation.has_align1_ternary) return "this generation's mad takes only floats";
    if (SizeOf(third.type) > 2) return "the last source of an integer mad has at most 16 bits";
  }
  if (instruction.opcode != Opcode::kMul || IsFloat(first.type)) return nullptr;
  if (AnySource(instruction, Is64Bit)) return "mul takes no 64-bit integer source";
  if (SizeOf(first.type) < 4 && SizeOf(second.type) == 4) return "the dword of a mixed multiply must come first";
  // Gen7 starts a product for mach so, and reads the low word of the second.
  if (generation.id < hw::GenerationId::kGen8 && IsAccumulator(instruction.destination)) return nullptr;
  if (MultipliesDwords(instruction) && !generation.has_dword_multiply)
    return "this generation cannot multiply two dwords";
  return nullptr;
}

BrokenRule CheckMath(const hw::Generation& generation, const Instruction& instruction) {
  using enum MathFunction;
  if (instruction.opcode != Opcode::kMath) return nullptr;
  const MathFunction function = instruction.math;
  if (AnyOperand(instruction,
                 [](const Operand& operand) { return operand.indirect || operand.file < File::kGeneral; })) {
    return "math takes only direct general registers and immediates";
  }
  if (!generation.has_math_immediates && AnySource(instruction, IsImmediate))
    return "this generation's math takes no immediates";
  if (function >= kIntDivide && function <= kIntRemainder) {
    if (AnyOperand(instruction, IsFloatOperand) || AnyOperand(instruction, IsNarrowRegister))
      return "integer division takes only dwords";
    if (AnySource(instruction, IsModified)) return "integer division takes no source modifiers";
    return instruction.execution_size > 8 ? "integer division has at most 8 channels" : nullptr;
  }
  if (AnyOperand(instruction, IsIntegerOperand)) return "this math function takes only floats";
  if (IsMacro(instruction) && UsesType(instruction, Type::kHF)) return "invm and rsqtm take no halves";
  if (!IsMacro(instruction) && UsesType(instruction, Type::kDF)) return "only invm and rsqtm take doubles";
  if ((function == kFdiv || function == kPow) && !generation.has_float_divide)
    return "this generation has neither fdiv nor pow";
  return nullptr;
}

BrokenRule CheckHalfConversion(const Instruction& instruction) {
  if (instruction.opcode != Opcode::kF32To16 && instruction.opcode != Opcode::kF16To32) return nullptr;
  Type single = instruction.sources[0].type, half = instruction.destination.type;
  if (instruction.opcode == Opcode::kF16To32) std::swap(single, half);
  return single == Type::kF && (half == Type::kW || half == Type::kUW) ? nullptr
                                                                       : "halves convert between words and floats";
}

BrokenRule CheckErrata(const hw::Workarounds& workarounds, const Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  const bool compares = opcode == Opcode::kCmp || opcode == Opcode::kCmpn;
  const bool is_null = instruction.destination.file == File::kNull;
  if (workarounds.null_compare_switches && compares && is_null && !instruction.switch_thread) {
    return "a comparison with a null destination needs Switch on this chip";
  }
  const bool is_narrow = (workarounds.narrow_compare && compares && !is_null) ||
                         (workarounds.narrow_ternary && SourceCount(instruction) == 3) ||
                         (workarounds.narrow_bit_field_insert && (opcode == Opcode::kBfi1 || opcode == Opcode::kBfi2));
  if (is_narrow && instruction.execution_size > 8) return "this instruction has at most 8 channels on this chip";
  const bool uses_accumulator =
      opcode == Opcode::kMach || (instruction.write_accumulator && !IsFloat(instruction.destination.type));
  if (workarounds.accumulator_follows_channels && uses_accumulator && instruction.channel_offset % 16 >= 8) {
    return "these channels would use acc1, which holds no integers on this chip";
  }
  return nullptr;
}

BrokenRule CheckFiles(const hw::Generation& generation, const Instruction& instruction) {
  const std::span<const Operand> sources = SourcesOf(instruction);
  if (AnySource(instruction, [](const Operand& source) { return source.file == File::kNull; }))
    return "a source is null";
  if (AnySource(instruction, [](const Operand& source) { return IsImmediate(source) && IsModified(source); })) {
    return "an immediate takes no modifiers";
  }
  if (sources.size() == 2 && sources[1].file < File::kGeneral &&
      !(IsAccumulator(sources[1]) && generation.has_accumulator_as_second_source)) {
    return "this architecture register must be the first source";
  }
  if (sources.size() == 3) {
    if (IsImmediate(sources[0]) && IsImmediate(sources[2])) return "only one source may be an immediate";
    if (AnySource(instruction, [](const Operand& source) { return IsImmediate(source) && SizeOf(source.type) != 2; })) {
      return "the immediate of a three-source instruction has 16 bits";
    }
    if (IsAccumulator(sources[2])) return "the third source cannot be an accumulator";
  }
  return nullptr;
}

}  // namespace

BrokenRule CheckTypes(const hw::Generation& generation, const Instruction& instruction) {
  for (const BrokenRule rule :
       {CheckFiles(generation, instruction), CheckNativeTypes(generation, instruction), CheckTraits(instruction),
        CheckMultiply(generation, instruction), CheckMath(generation, instruction), CheckHalfConversion(instruction),
        CheckErrata(generation.workarounds, instruction)}) {
    if (rule) return rule;
  }
  return nullptr;
}

}  // namespace heddle::gen
