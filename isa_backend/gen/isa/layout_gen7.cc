// Gen7 and Gen7.5.
#include "isa_backend/gen/isa/layout_classic.h"

namespace heddle::gen {
namespace {

using enum Opcode;
using enum Type;
constexpr auto Join = BitField::Join;
constexpr auto Zeros = BitField::Zeros;

constexpr auto kOpcodes =
    classic::Extend(classic::kCommonOpcodes, {{kMovi, 3}, {kF32To16, 19}, {kF16To32, 20}, {kLrp, 92}});
constexpr auto kHaswellOpcodes = classic::Extend(kOpcodes, {{kCalla, 43}});

constexpr Code<Type> kRegisterTypes[] = {{kUD, 0}, {kD, 1}, {kUW, 2}, {kW, 3}, {kUB, 4}, {kB, 5}, {kDF, 6}, {kF, 7}};
constexpr Code<Type> kImmediateTypes[] = {{kUD, 0}, {kD, 1}, {kUW, 2}, {kW, 3}, {kUV, 4}, {kVF, 5}, {kV, 6}, {kF, 7}};
constexpr Code<Type> kTernaryTypes[] = {{kF, 0}, {kD, 1}, {kUD, 2}, {kDF, 3}};

constexpr OperandLayout kDestination = {
    .is_general = Bit(32),
    .type = {36, 34},
    .number = {60, 53},
    .byte = {52, 48},
    .horizontal = {62, 61},
    .indirect = Join({{63, 63}, {32, 32}}),
    .address_subregister = {60, 58},
    .address_offset = {57, 48},
};

constexpr OperandLayout Source(int file, int base) {
  OperandLayout source = classic::Source(file, base);
  source.type = {file + 4, file + 2};
  source.address_subregister = {base + 12, base + 10};
  source.address_offset = {base + 9, base};
  return source;
}

constexpr OperandLayout TernarySource(int base, int modifiers) {
  return classic::Align16Source({43, 42}, base, modifiers);
}

constexpr SendLayout kSendLayout = {
    .operands = {.destination = {.is_general = Bit(32), .type = {36, 34}, .number = {60, 53}, .horizontal = {62, 61}},
                 .sources = {{{.is_general = Bit(37), .type = {41, 39}, .number = {76, 69}}}}},
    .function = {27, 24},
    .descriptor = {124, 96},
    .descriptor_is_immediate = {43, 42},
    .descriptor_in_register = Bit(105),  // Makes the second source a0.
    .end_of_thread = Bit(127),
};

constexpr uint64_t kTypes[] = {0x8001, 0x8020, 0x8021, 0x8061, 0x80bd, 0x82fd, 0x83a1, 0x83a5, 0x83bd, 0x8421, 0x8c20,
                               0x8c21, 0x94a5, 0x9ca4, 0x9ca5, 0xf3bd, 0xf79d, 0xf7bc, 0xf7bd, 0xffbc, 0x20c,  0x803d,
                               0x80a5, 0x8420, 0x94a4, 0x9c84, 0xa509, 0xdfbd, 0xffbd, 0xbdac, 0xa528, 0xad28};
constexpr auto kCompactBasic =
    classic::CompactBasic(Join({{90, 89}, {31, 31}, {23, 8}}), Join({{63, 61}, {46, 32}}), kTypes);

}  // namespace

constexpr Layout kGen7Layout = {
    .opcodes = kOpcodes,
    .register_types = kRegisterTypes,
    .immediate_types = kImmediateTypes,
    .ternary_types = kTernaryTypes,
    .execution_size = {23, 21},
    .channel_offset = Join({{13, 12}, {47, 47}, Zeros(2)}),
    .no_mask = Bit(9),
    .predicate = {19, 16},
    .invert_predicate = Bit(20),
    .flag = {90, 89},
    .ternary_flag = {34, 33},
    .condition = {27, 24},
    .saturate = Bit(31),
    .write_accumulator = Bit(28),
    .align16 = Bit(8),
    .atomic = Bit(14),
    .switch_thread = Bit(15),
    .no_dependency_check = Bit(11),
    .no_dependency_clear = Bit(10),
    .basic = {kDestination, {Source(37, 64), Source(42, 96)}},
    .ternary = {classic::Align16Destination({45, 44}),
                {TernarySource(64, 36), TernarySource(85, 38), TernarySource(106, 40)}},
    .send = kSendLayout,
    .branch = {.jip = Join({{111, 96}, Zeros(3)}),
               .uip = Join({{127, 112}, Zeros(3)}),
               .distance = Join({{127, 96}, Zeros(3)}),
               .else_has_uip = false,
               .typed = true,
               .fork_source = 1,
               .fork_type = kW},
    .compaction = {.basic = kCompactBasic, .immediate = classic::kCompactImmediate, .includes_math = true},
};

constexpr Layout kGen75Layout = [] {
  Layout layout = kGen7Layout;
  layout.opcodes = kHaswellOpcodes;
  layout.branch.distance = {127, 96};
  layout.branch.fork_source = 0;
  return layout;
}();

}  // namespace heddle::gen
