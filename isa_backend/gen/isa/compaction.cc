#include "isa_backend/gen/isa/compaction.h"

#include <algorithm>

#include "isa_backend/gen/isa/opcodes.h"

namespace heddle::gen {
namespace {

const OpcodeInfo& OpcodeOf(const Layout& layout, Bits bits) {
  const auto found = std::ranges::find(layout.opcodes, kOpcodeField.Read(bits), &Code<Opcode>::bits);
  return Describe(found == layout.opcodes.end() ? Opcode::kIllegal : found->value);
}

// The type of the immediate of a one- or two-source instruction, if it has one.
std::optional<Type> ImmediateType(const Layout& layout, Bits full) {
  for (int i = 0; i < 2; ++i) {
    const OperandLayout& source = layout.basic.sources[i];
    if (source.is_immediate.Read(full) != source.is_immediate.AllOnes()) continue;
    const auto found = std::ranges::find(layout.immediate_types, source.type.Read(full), &Code<Type>::bits);
    if (found != layout.immediate_types.end()) return found->value;
  }
  return std::nullopt;
}

// How far below the top of its value a float's compact bits start.
int FloatShift(const CompactionLayout& layout, Type type) {
  if (!layout.immediates_by_type || (type != Type::kF && type != Type::kHF)) return 0;
  return static_cast<int>(SizeOf(type)) * 8 - layout.immediate.width();
}

uint32_t ExpandImmediate(const CompactionLayout& layout, Type type, uint32_t compact) {
  const uint32_t sign = 1u << (layout.immediate.width() - 1);
  const uint32_t sign_extended = (compact ^ sign) - sign;
  if (!layout.immediates_by_type) return sign_extended;
  const uint32_t value = type == Type::kD || type == Type::kW ? sign_extended : compact << FloatShift(layout, type);
  return SizeOf(type) == 2 && !IsPackedVector(type) ? (value & 0xffff) * 0x10001 : value;
}

}  // namespace

Bits Expand(const Layout& layout, uint64_t compact) {
  const CompactionLayout& compaction = layout.compaction;
  const bool is_ternary = OpcodeOf(layout, compact).form == Form::kTernary;
  Bits full = 0;
  for (const CompactField& field : is_ternary ? compaction.ternary : compaction.basic) {
    const uint64_t value = field.compact.Read(compact);
    full |= field.full.Spread(field.table.empty() ? value : field.table[value]);
  }
  const std::optional<Type> type = is_ternary ? std::nullopt : ImmediateType(layout, full);
  if (!type) return full;
  const BitField& immediate = layout.basic.sources[0].immediate;
  return (full & ~immediate.Mask()) |
         immediate.Spread(ExpandImmediate(compaction, *type, compaction.immediate.Read(compact)));
}

std::optional<uint64_t> Compact(const Layout& layout, Bits full) {
  const CompactionLayout& compaction = layout.compaction;
  const Opcode opcode = OpcodeOf(layout, full).opcode;
  const Form form = Describe(opcode).form;
  if (!IsArithmetic(opcode) && form != Form::kSync) return std::nullopt;
  if (opcode == Opcode::kMath && !compaction.includes_math) return std::nullopt;

  Bits compact = kCompactedField.Mask();
  Bits covered = 0;  // Of the full form, by the immediate.
  if (const std::optional<Type> type = form == Form::kTernary ? std::nullopt : ImmediateType(layout, full)) {
    if (SizeOf(*type) == 8) return std::nullopt;
    const BitField& immediate = layout.basic.sources[0].immediate;
    compact |= compaction.immediate.Spread(immediate.Read(full) >> FloatShift(compaction, *type));
    covered = immediate.Mask();
  }
  for (const CompactField& field : form == Form::kTernary ? compaction.ternary : compaction.basic) {
    const uint64_t relevant = field.full.Read(~covered);
    if (relevant == 0) continue;
    uint64_t value = field.full.Read(full) & relevant;
    if (!field.table.empty()) {
      const auto found = std::ranges::find(field.table, value, [&](uint64_t entry) { return entry & relevant; });
      if (found == field.table.end()) return std::nullopt;
      value = found - field.table.begin();
    }
    compact |= field.compact.Spread(value);
  }
  // This also refuses bits for which the compact form has no place.
  if (Expand(layout, compact) != full) return std::nullopt;
  return compact;
}

}  // namespace heddle::gen
