#include "isa_backend/gen/isa/layout.h"

namespace heddle::gen {
namespace {

using enum Opcode;
using enum Type;
constexpr auto Join = BitField::Join;
constexpr auto Zeros = BitField::Zeros;

constexpr Code<Opcode> kOpcodeCodes[] = {
    {kIllegal, 0}, {kMov, 1},    {kSel, 2},   {kMovi, 3},   {kNot, 4},    {kAnd, 5},     {kOr, 6},     {kXor, 7},
    {kShr, 8},     {kShl, 9},    {kAsr, 12},  {kCmp, 16},   {kCmpn, 17},  {kCsel, 18},   {kBfrev, 23}, {kBfe, 24},
    {kBfi1, 25},   {kBfi2, 26},  {kJmpi, 32}, {kBrd, 33},   {kIf, 34},    {kBrc, 35},    {kElse, 36},  {kEndif, 37},
    {kWhile, 39},  {kBreak, 40}, {kCont, 41}, {kHalt, 42},  {kCalla, 43}, {kCall, 44},   {kRet, 45},   {kGoto, 46},
    {kJoin, 47},   {kWait, 48},  {kSend, 49}, {kSendc, 50}, {kSends, 51}, {kSendsc, 52}, {kMath, 56},  {kAdd, 64},
    {kMul, 65},    {kAvg, 66},   {kFrc, 67},  {kRndu, 68},  {kRndd, 69},  {kRnde, 70},   {kRndz, 71},  {kMac, 72},
    {kMach, 73},   {kLzd, 74},   {kFbh, 75},  {kFbl, 76},   {kCbit, 77},  {kAddc, 78},   {kSubb, 79},  {kMad, 91},
    {kLrp, 92},    {kMadm, 93},  {kNop, 126},
};

constexpr Code<Type> kRegisterTypes[] = {{kUD, 0}, {kD, 1}, {kUW, 2}, {kW, 3}, {kUB, 4}, {kB, 5},
                                         {kDF, 6}, {kF, 7}, {kUQ, 8}, {kQ, 9}, {kHF, 10}};
constexpr Code<Type> kImmediateTypes[] = {{kUD, 0}, {kD, 1}, {kUW, 2}, {kW, 3}, {kUV, 4},  {kVF, 5},
                                          {kV, 6},  {kF, 7}, {kUQ, 8}, {kQ, 9}, {kDF, 10}, {kHF, 11}};
constexpr Code<Type> kTernaryTypes[] = {{kF, 0}, {kD, 1}, {kUD, 2}, {kDF, 3}, {kHF, 4}};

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

// The two sources differ in where their file and type, their register and their offset's sign are.
constexpr OperandLayout Source(int file, int base, int offset_sign) {
  return {
      .is_general = Bit(file),
      .is_immediate = {file + 1, file},
      .type = {file + 5, file + 2},
      .number = {base + 12, base + 5},
      .byte = {base + 4, base},
      .vertical = {base + 24, base + 21},
      .width = {base + 20, base + 18},
      .horizontal = {base + 17, base + 16},
      .negate = Bit(base + 14),
      .absolute = Bit(base + 13),
      .indirect = Join({{base + 15, base + 15}, {file, file}}),
      .address_subregister = {base + 12, base + 9},
      .address_offset = Join({{offset_sign, offset_sign}, {base + 8, base}}),
      .macro_register = {base + 3, base},
      .immediate = {127, 96},
  };
}

constexpr OperandLayout kTernaryDestination = {
    .type = {48, 46},
    .number = {63, 56},
    .byte = Join({{55, 53}, Zeros(2)}),
    .macro_register = {52, 49},
    .channels = {52, 49},
};

constexpr OperandLayout TernarySource(int base, int modifiers, BitField is_half) {
  return {
      .type = {45, 43},
      .number = {base + 19, base + 12},
      .byte = Join({{base + 11, base + 9}, {base + 20, base + 20}, Zeros(1)}),
      .negate = Bit(modifiers + 1),
      .absolute = Bit(modifiers),
      .macro_register = {base + 4, base + 1},
      .channels = {base + 8, base + 1},
      .replicate = Bit(base),
      .is_half = is_half,
  };
}

constexpr SendLayout kSendLayout = {
    .operands = {.destination = {.is_general = Bit(35), .type = {40, 37}, .number = {60, 53}, .horizontal = {62, 61}},
                 .sources = {{{.is_general = Bit(41), .type = {46, 43}, .number = {76, 69}}}}},
    .function = {27, 24},
    .descriptor = {126, 96},
    .descriptor_is_immediate = {90, 89},
    .descriptor_in_register = Bit(105),  // Makes the second source a0.
    .extended_descriptor = Join({{94, 91}, {88, 85}, {83, 80}, {67, 64}, Zeros(16)}),
    .end_of_thread = Bit(127),
    .no_source_dependency = Bit(28),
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
constexpr uint64_t kControls[] = {0x2,    0x4000, 0x4001,  0x4002,  0x4003,  0x4004,  0x4005,  0x4007,
                                  0x4008, 0x4009, 0x400d,  0x6000,  0x6001,  0x6002,  0x6003,  0x6004,
                                  0x6005, 0x6007, 0x6009,  0x600d,  0x6010,  0x6100,  0x8000,  0x8002,
                                  0x8004, 0x8100, 0x16000, 0x16010, 0x18000, 0x18100, 0x28000, 0x28100};
constexpr uint64_t kTypes[] = {0x40001, 0x40040, 0x40041, 0x400c1, 0x4015d, 0x405dd, 0x40741, 0x40745,
                               0x4075d, 0x41041, 0x43040, 0x43041, 0x45145, 0x47144, 0x47145, 0x5c75d,
                               0x5d71d, 0x5d75c, 0x5d75d, 0x5f75c, 0x40c,   0x4005d, 0x40145, 0x41040,
                               0x45144, 0x47104, 0x49209, 0x5775d, 0x5f75d, 0x4f34c, 0x49248, 0x4b248};
constexpr uint64_t kSubregisters[] = {0x0,    0x1,    0x8,    0xf,    0x10,   0x80,   0x100,  0x180,
                                      0x200,  0x210,  0x280,  0x1000, 0x1001, 0x1081, 0x1082, 0x1083,
                                      0x1084, 0x1087, 0x1088, 0x108e, 0x108f, 0x1180, 0x11e8, 0x2000,
                                      0x2180, 0x3000, 0x3c87, 0x4000, 0x5000, 0x6000, 0x7000, 0x701c};
constexpr uint64_t kRegions[] = {0x0,   0x2,   0x10,  0x12,  0x18,  0x20,  0x28,  0x48,  0x50,  0x70,  0x78,
                                 0x300, 0x302, 0x308, 0x310, 0x312, 0x320, 0x328, 0x338, 0x340, 0x342, 0x348,
                                 0x350, 0x360, 0x368, 0x370, 0x371, 0x378, 0x468, 0x469, 0x46a, 0x588};
constexpr uint64_t kTernaryControls[] = {0x806001, 0x6001, 0x8001, 0x8021};
constexpr uint64_t kTernaryOperands[] = {0x7272720f000, 0x7272720f002, 0x7272720f008, 0x7272720f020};

constexpr CompactField kCompactBasic[] = {
    {{6, 0}, {6, 0}},
    {Bit(7), Bit(30)},
    {{12, 8}, Join({{33, 31}, {23, 12}, {10, 9}, {34, 34}, {8, 8}}), kControls},
    {{17, 13}, Join({{63, 61}, {94, 89}, {46, 35}}), kTypes},
    {{22, 18}, Join({{100, 96}, {68, 64}, {52, 48}}), kSubregisters},
    {Bit(23), Bit(28)},
    {{27, 24}, {27, 24}},
    {{34, 30}, {88, 77}, kRegions},
    {{39, 35}, {120, 109}, kRegions},
    {{47, 40}, {60, 53}},
    {{55, 48}, {76, 69}},
    {{63, 56}, {108, 101}},
};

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

constexpr Layout kGen9Layout = {
    .opcodes = kOpcodeCodes,
    .register_types = kRegisterTypes,
    .immediate_types = kImmediateTypes,
    .ternary_types = kTernaryTypes,
    .execution_size = {23, 21},
    .channel_offset = Join({{13, 11}, Zeros(2)}),
    .no_mask = Bit(34),
    .predicate = {19, 16},
    .invert_predicate = Bit(20),
    .flag = {33, 32},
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
    .ternary = {kTernaryDestination,
                {TernarySource(64, 37, {}), TernarySource(85, 39, Bit(36)), TernarySource(106, 41, Bit(35))}},
    .send = kSendLayout,
    .split_send = kSplitSendLayout,
    .jip = {127, 96},
    .uip = {95, 64},
    .typed_branches = true,
    .compaction = {.basic = kCompactBasic,
                   .ternary = kCompactTernary,
                   .immediate = Join({{39, 35}, {63, 56}}),
                   .includes_math = true},
};

}  // namespace heddle::gen
