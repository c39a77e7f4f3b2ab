// Where a generation keeps each part of an instruction. This one description drives encoding, decoding and compaction.
// A field that a generation lacks stays empty, and a field that holds a yes or no is all ones for yes.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "gpu_hw/generation.h"
#include "isa_backend/gen/isa/bit_field.h"
#include "isa_backend/gen/isa/instruction.h"

namespace heddle::gen {

// How one value of an enumeration is encoded.
template <typename T>
struct Code {
  T value;
  uint8_t bits;
};
template <typename T>
using Codes = std::span<const Code<T>>;

struct OperandLayout {
  BitField is_general;  // Empty if it always is.
  BitField is_immediate;
  BitField type;
  BitField number;
  BitField byte;
  BitField vertical;
  BitField width;
  BitField horizontal;
  BitField negate;
  BitField absolute;
  BitField indirect;
  BitField address_subregister;
  BitField address_offset;
  BitField macro_register;
  BitField immediate;

  // Align16 only.
  BitField channels;   // A destination's write mask, or a source's swizzle.
  BitField replicate;  // One element serves all channels.
  BitField is_half;    // The second and third sources share the first one's type field, but for this.
};

struct OperandLayouts {
  OperandLayout destination;
  std::array<OperandLayout, 3> sources;
};

struct SendLayout {
  OperandLayouts operands;
  BitField function;
  BitField descriptor;
  BitField descriptor_is_immediate;  // Where the descriptor is encoded as an ordinary source.
  BitField descriptor_in_register;
  BitField extended_descriptor;
  BitField extended_descriptor_in_register;
  BitField extended_subregister;
  BitField end_of_thread;
  BitField no_source_dependency;
  BitField serialize;
};

// A field of the compact form, and the bits of the full form that it stands for, directly or through a table.
struct CompactField {
  BitField compact;
  BitField full;
  std::span<const uint64_t> table;
};

struct CompactionLayout {
  std::span<const CompactField> basic;
  std::span<const CompactField> ternary;
  BitField immediate;  // Takes the place of the compact fields that it overlaps.
  // Floats keep their high bits and unsigned integers are zero-extended. Otherwise every immediate is sign-extended.
  bool immediates_by_type = false;
  bool includes_math = false;
};

struct Layout {
  Codes<Opcode> opcodes;
  Codes<Type> register_types;
  Codes<Type> immediate_types;
  Codes<Type> ternary_types;
  Codes<uint8_t> ternary_vertical_strides;

  BitField execution_size;
  BitField channel_offset;
  BitField no_mask;
  BitField predicate;
  BitField invert_predicate;
  BitField flag;
  BitField condition;  // Or the function of math and sync.
  BitField saturate;
  BitField write_accumulator;  // Or a branch's branch control.
  BitField align16;
  BitField atomic;
  BitField switch_thread;
  BitField no_dependency_check;
  BitField no_dependency_clear;
  BitField scoreboard;

  OperandLayouts basic;
  BitField wide_immediate;
  OperandLayouts ternary;
  SendLayout send;
  SendLayout split_send;

  BitField jip;
  BitField uip;
  // Branches spell out their operands with types and regions, and jmpi counts from the instruction after it.
  bool typed_branches = false;

  CompactionLayout compaction;
};

// The same in every generation.
inline constexpr BitField kOpcodeField = {6, 0};
inline constexpr BitField kCompactedField = Bit(29);
inline constexpr BitField kBreakpointField = Bit(30);

extern const Layout kGen9Layout;
extern const Layout kGen12Layout;

inline const Layout& LayoutOf(const hw::Generation& generation) {
  return generation.id >= hw::GenerationId::kGen12Lp ? kGen12Layout : kGen9Layout;
}

}  // namespace heddle::gen
