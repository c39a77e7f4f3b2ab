// Gen8, Gen9 and Gen11.
#include "isa_backend/gen/isa/layout_classic.h"

namespace heddle::gen {
namespace {

using enum Opcode;
using enum Type;
constexpr auto Join = BitField::Join;
constexpr auto Zeros = BitField::Zeros;

constexpr auto kOpcodes = classic::Extend(
    classic::kCommonOpcodes,
    {{kSmov, 10}, {kCsel, 18}, {kBrd, 33}, {kBrc, 35}, {kCalla, 43}, {kGoto, 46}, {kJoin, 47}, {kMadm, 93}});
constexpr auto kGen8Opcodes = classic::Extend(kOpcodes, {{kMovi, 3}, {kLrp, 92}});
constexpr auto kGen9Opcodes = classic::Extend(kGen8Opcodes, {{kSends, 51}, {kSendsc, 52}});
constexpr auto kGen11Opcodes = classic::Extend(kOpcodes, {{kRor, 14}, {kRol, 15}, {kSends, 51}, {kSendsc, 52}});

constexpr Code<Type> kRegisterTypes[] = {{kUD, 0}, {kD, 1}, {kUW, 2}, {kW, 3}, {kUB, 4}, {kB, 5},
                                         {kDF, 6}, {kF, 7}, {kUQ, 8}, {kQ, 9}, {kHF, 10}};
constexpr Code<Type> kImmediateTypes[] = {{kUD, 0}, {kD, 1}, {kUW, 2}, {kW, 3}, {kUV, 4},  {kVF, 5},
                                          {kV, 6},  {kF, 7}, {kUQ, 8}, {kQ, 9}, {kDF, 10}, {kHF, 11}};
constexpr Code<Type> kTernaryTypes[] = {{kF, 0}, {kD, 1}, {kUD, 2}, {kDF, 3}, {kHF, 4}};

constexpr Code<Type> kGen11RegisterTypes[] = {{kUD, 0}, {kD, 1}, {kUW, 2}, {kW, 3}, {kUB, 4}, {kB, 5},
                                              {kUQ, 6}, {kQ, 7}, {kHF, 8}, {kF, 9}, {kDF, 10}};
constexpr Code<Type> kGen11ImmediateTypes[] = {{kUD, 0}, {kD, 1}, {kUW, 2}, {kW, 3}, {kUV, 4},  {kV, 5},
                                               {kUQ, 6}, {kQ, 7}, {kHF, 8}, {kF, 9}, {kDF, 10}, {kVF, 11}};
constexpr Code<Type> kGen11TernaryTypes[] = {{kUD, 0}, {kD, 1},  {kUW, 2}, {kW, 3},  {kUB, 4},
                                             {kB, 5},  {kHF, 8}, {kF, 9},  {kDF, 10}};
constexpr Code<uint8_t> kGen11TernaryVerticalStrides[] = {{0, 0}, {2, 1}, {4, 2}, {8, 3}};

constexpr OperandLayout kDestination = {
    .is_general = Bit(35),
    .type = {40, 37},
    .number = {60, 53},
    .byte = {52, 48},
    .horizontal = {62, 61},
    .indirect = Join({{63, 63}, {35, 35}}),
    .address_subregister = {60, 57},
    .address_offset = Join({{47, 47}, {56, 48}}),
    .macro_register = {51, 48},
};

constexpr OperandLayout Source(int file, int base, int offset_sign) {
  OperandLayout source = classic::Source(file, base);
  source.type = {file + 5, file + 2};
  source.address_subregister = {base + 12, base + 9};
  source.address_offset = Join({{offset_sign, offset_sign}, {base + 8, base}});
  return source;
}

constexpr OperandLayouts kAlign16Ternary = {
    classic::Align16Destination({48, 46}),
    {classic::Align16Source({45, 43}, 64, 37), classic::Align16Source({45, 43}, 85, 39),
     classic::Align16Source({45, 43}, 106, 41)}};

// Halves get a finer subregister, and may mix with floats.
constexpr OperandLayouts kMixedAlign16Ternary = [] {
  OperandLayouts operands = kAlign16Ternary;
  for (int i = 0, base = 64; i < 3; ++i, base += 21) {
    operands.sources[i].byte = Join({{base + 11, base + 9}, {base + 20, base + 20}, Zeros(1)});
  }
  operands.sources[1].is_half = Bit(36);
  operands.sources[2].is_half = Bit(35);
  return operands;
}();

// One bit says for all four operands whether they are floats.
constexpr BitField Align1Type(int low) { return Join({{35, 35}, {low + 2, low}}); }

constexpr OperandLayout Align1Source(int base, int modifiers) {
  return {
      .type = Align1Type(base),
      .number = {base + 19, base + 12},
      .byte = {base + 11, base + 7},
      .vertical = {base + 4, base + 3},
      .horizontal = {base + 6, base + 5},
      .negate = Bit(modifiers + 1),
      .absolute = Bit(modifiers),
      .macro_register = {base + 11, base + 8},
      .immediate = {base + 18, base + 3},
  };
}

constexpr OperandLayouts kAlign1Ternary = [] {
  OperandLayouts operands = {{.is_architecture = Bit(36),
                              .type = Align1Type(46),
                              .number = {63, 56},
                              .byte = Join({{55, 54}, Zeros(3)}),
                              .horizontal = Bit(49),
                              .macro_register = {55, 52}},
                             {Align1Source(64, 37), Align1Source(85, 39), Align1Source(106, 41)}};
  operands.sources[0].is_immediate = Bit(43);
  operands.sources[1].is_architecture = Bit(44);
  operands.sources[2].is_immediate = Bit(45);
  operands.sources[2].vertical = {};
  return operands;
}();

constexpr SendLayout kSendLayout = {
    .operands = {.destination = {.is_general = Bit(35), .type = {40, 37}, .number = {60, 53}, .horizontal = {62, 61}},
                 .sources = {{{.is_general = Bit(41), .type = {46, 43}, .number = {76, 69}}}}},
    .function = {27, 24},
    .descriptor = {124, 96},
    .descriptor_is_immediate = {90, 89},
    .descriptor_in_register = Bit(105),  // Makes the second source a0.
    .end_of_thread = Bit(127),
};

constexpr SendLayout kSplitSendLayout = {
    .operands = {.destination = {.is_general = Bit(35), .type = {40, 37}, .number = {60, 53}},
                 .sources = {{{.number = {76, 69}}, {.is_general = Bit(36), .number = {51, 44}}}}},
    .function = {27, 24},
    .descriptor = {126, 96},
    .descriptor_in_register = Bit(77),
    .extended_descriptor = Join({{95, 80}, Zeros(6), {67, 64}, Zeros(6)}),
    .extended_descriptor_in_register = Bit(61),
    .extended_subregister = {82, 80},
    .end_of_thread = Bit(127),
    .no_source_dependency = Bit(28),
};

// The hardware's compaction tables.
constexpr uint64_t kTypes[] = {0x40001, 0x40040, 0x40041, 0x400c1, 0x4015d, 0x405dd, 0x40741, 0x40745,
                               0x4075d, 0x41041, 0x43040, 0x43041, 0x45145, 0x47144, 0x47145, 0x5c75d,
                               0x5d71d, 0x5d75c, 0x5d75d, 0x5f75c, 0x40c,   0x4005d, 0x40145, 0x41040,
                               0x45144, 0x47104, 0x49209, 0x5775d, 0x5f75d, 0x4f34c, 0x49248, 0x4b248};
constexpr uint64_t kGen11Types[] = {0x40001, 0x40040, 0x40041, 0x400c1, 0x40165, 0x40be5, 0x40941, 0x40945,
                                    0x40965, 0x41041, 0x43040, 0x43041, 0x45145, 0x47144, 0x47145, 0x64965,
                                    0x65925, 0x65964, 0x65965, 0x67964, 0x40c,   0x40065, 0x40145, 0x41040,
                                    0x45144, 0x47104, 0x49209, 0x6f965, 0x67965, 0x4f34c, 0x49248, 0x4b248};
constexpr uint64_t kTernaryControls[] = {0x806001, 0x6001, 0x8001, 0x8021};
constexpr uint64_t kTernaryOperands[] = {0x7272720f000, 0x7272720f002, 0x7272720f008, 0x7272720f020};

constexpr BitField kControlBits = Join({{33, 31}, {23, 12}, {10, 9}, {34, 34}, {8, 8}});
constexpr BitField kTypeBits = Join({{63, 61}, {94, 89}, {46, 35}});
constexpr auto kCompactBasic = classic::CompactBasic(kControlBits, kTypeBits, kTypes);
constexpr auto kGen11CompactBasic = classic::CompactBasic(kControlBits, kTypeBits, kGen11Types);

constexpr CompactField kCompactTernary[] = {
    {{6, 0}, {6, 0}},
    {{9, 8}, Join({{36, 32}, {28, 8}}), kTernaryControls},
    {{11, 10}, Join({{126, 125}, {105, 104}, {84, 83}, {114, 107}, {93, 86}, {72, 65}, {55, 37}}), kTernaryOperands},
    {{18, 12}, {62, 56}},
    {Bit(28), Bit(64)},
    {{31, 30}, {31, 30}},
    {Bit(32), Bit(85)},
    {Bit(33), Bit(106)},
    {{36, 34}, {75, 73}},
    {{39, 37}, {96, 94}},
    {{42, 40}, {117, 115}},
    {{49, 43}, {82, 76}},
    {{56, 50}, {103, 97}},
    {{63, 57}, {124, 118}},
};

}  // namespace

constexpr Layout kGen8Layout = {
    .opcodes = kGen8Opcodes,
    .register_types = kRegisterTypes,
    .immediate_types = kImmediateTypes,
    .ternary_types = kTernaryTypes,
    .execution_size = {23, 21},
    .channel_offset = Join({{13, 11}, Zeros(2)}),
    .no_mask = Bit(34),
    .predicate = {19, 16},
    .invert_predicate = Bit(20),
    .flag = {33, 32},
    .ternary_flag = {33, 32},
    .condition = {27, 24},
    .saturate = Bit(31),
    .write_accumulator = Bit(28),
    .align16 = Bit(8),
    .atomic = Bit(14),
    .switch_thread = Bit(15),
    .no_dependency_check = Bit(10),
    .no_dependency_clear = Bit(9),
    .basic = {kDestination, {Source(41, 64, 95), Source(89, 96, 121)}},
    .wide_immediate = {127, 64},
    .ternary = kAlign16Ternary,
    .send = kSendLayout,
    .branch = {.control = Bit(28), .typed = true, .call_region = kScalarRegion},
    .compaction = {.basic = kCompactBasic,
                   .ternary = kCompactTernary,
                   .immediate = classic::kCompactImmediate,
                   .includes_math = true},
};

constexpr Layout kGen8LpLayout = [] {
  Layout layout = kGen8Layout;
  layout.ternary = kMixedAlign16Ternary;
  return layout;
}();

constexpr Layout kGen9Layout = [] {
  Layout layout = kGen8LpLayout;
  layout.opcodes = kGen9Opcodes;
  layout.send.descriptor = {126, 96};
  layout.send.extended_descriptor = Join({{94, 91}, {88, 85}, {83, 80}, {67, 64}, Zeros(16)});
  layout.send.no_source_dependency = Bit(28);
  layout.split_send = kSplitSendLayout;
  layout.branch.call_region = layout.branch.calla_region;
  return layout;
}();

constexpr Layout kGen11Layout = [] {
  Layout layout = kGen9Layout;
  layout.opcodes = kGen11Opcodes;
  layout.register_types = kGen11RegisterTypes;
  layout.immediate_types = kGen11ImmediateTypes;
  layout.ternary_types = kGen11TernaryTypes;
  layout.ternary_vertical_strides = kGen11TernaryVerticalStrides;
  layout.ternary = kAlign1Ternary;
  layout.branch.call_region = {2, 4, 1};
  layout.branch.calla_region = kScalarRegion;
  layout.compaction.basic = kGen11CompactBasic;
  layout.compaction.ternary = {};
  return layout;
}();

}  // namespace heddle::gen
