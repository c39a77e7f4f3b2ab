#include "isa_backend/gen/isa/layout.h"

namespace heddle::gen {
namespace {

using enum Opcode;
using enum Type;
constexpr auto Join = BitField::Join;
constexpr auto Zeros = BitField::Zeros;

constexpr Code<Opcode> kOpcodeCodes[] = {
    {kIllegal, 0}, {kSync, 1},   {kJmpi, 32},  {kBrd, 33},   {kIf, 34},    {kBrc, 35},    {kElse, 36}, {kEndif, 37},
    {kWhile, 39},  {kBreak, 40}, {kCont, 41},  {kHalt, 42},  {kCalla, 43}, {kCall, 44},   {kRet, 45},  {kGoto, 46},
    {kJoin, 47},   {kSend, 49},  {kSendc, 50}, {kMath, 56},  {kAdd, 64},   {kMul, 65},    {kAvg, 66},  {kFrc, 67},
    {kRndu, 68},   {kRndd, 69},  {kRnde, 70},  {kRndz, 71},  {kMac, 72},   {kMach, 73},   {kLzd, 74},  {kFbh, 75},
    {kFbl, 76},    {kCbit, 77},  {kAddc, 78},  {kSubb, 79},  {kDp4a, 88},  {kMad, 91},    {kNop, 96},  {kMov, 97},
    {kSel, 98},    {kNot, 100},  {kAnd, 101},  {kOr, 102},   {kXor, 103},  {kShr, 104},   {kShl, 105}, {kAsr, 108},
    {kRor, 110},   {kRol, 111},  {kCmp, 112},  {kCmpn, 113}, {kCsel, 114}, {kBfrev, 119}, {kBfe, 120}, {kBfi1, 121},
    {kBfi2, 122},
};

constexpr Code<Type> kRegisterTypes[] = {{kUB, 0}, {kUW, 1}, {kUD, 2}, {kUQ, 3}, {kB, 4},  {kW, 5},
                                         {kD, 6},  {kQ, 7},  {kHF, 9}, {kF, 10}, {kDF, 11}};
constexpr Code<Type> kImmediateTypes[] = {{kUV, 0}, {kUW, 1}, {kUD, 2}, {kUQ, 3}, {kV, 4},  {kW, 5},
                                          {kD, 6},  {kQ, 7},  {kVF, 8}, {kHF, 9}, {kF, 10}, {kDF, 11}};
constexpr Code<uint8_t> kTernaryVerticalStrides[] = {{0, 0}, {1, 1}, {4, 2}, {8, 3}};

constexpr OperandLayout kDestination = {
    .is_general = Bit(50),
    .type = {39, 36},
    .number = {63, 56},
    .byte = {55, 51},
    .horizontal = {49, 48},
    .indirect = Bit(35),
    .address_subregister = {63, 60},
    .address_offset = {59, 50},
    .macro_register = {54, 51},
};

constexpr OperandLayout Source(int base, int is_immediate, int type, int modifiers) {
  return {
      .is_general = Bit(base + 2),
      .is_immediate = Bit(is_immediate),
      .type = {type + 3, type},
      .number = {base + 15, base + 8},
      .byte = {base + 7, base + 3},
      .vertical = {base + 23, base + 20},
      .width = {base + 19, base + 17},
      .horizontal = {base + 1, base},
      .negate = Bit(modifiers + 1),
      .absolute = Bit(modifiers),
      .indirect = Bit(base + 16),
      .address_subregister = {base + 15, base + 12},
      .address_offset = {base + 11, base + 2},
      .macro_register = {base + 6, base + 3},
      .immediate = {127, 96},
  };
}

// One bit says for all four operands whether they are floats.
constexpr BitField TernaryType(int low) { return Join({{39, 39}, {low + 2, low}}); }

constexpr OperandLayout kTernaryDestination = {
    .is_general = Bit(50),
    .type = TernaryType(36),
    .number = {63, 56},
    .byte = Join({{55, 54}, Zeros(3)}),
    .horizontal = Bit(48),
};

constexpr OperandLayout TernarySource(int base, BitField is_immediate, int type, BitField vertical, int modifiers) {
  return {
      .is_general = Bit(base + 2),
      .is_immediate = is_immediate,
      .type = TernaryType(type),
      .number = {base + 15, base + 8},
      .byte = {base + 7, base + 3},
      .vertical = vertical,
      .horizontal = {base + 1, base},
      .negate = Bit(modifiers + 1),
      .absolute = Bit(modifiers),
      .immediate = {base + 15, base},
  };
}

constexpr SendLayout kSendLayout = {
    .operands = {.destination = {.is_general = Bit(50), .number = {63, 56}},
                 .sources = {{{.is_general = Bit(66), .number = {79, 72}},
                              {.is_general = Bit(98), .number = {111, 104}}}}},
    .function = {95, 92},
    .descriptor = Join({{123, 122}, {71, 67}, {55, 51}, {121, 113}, {91, 81}}),
    .descriptor_in_register = Bit(48),
    .extended_descriptor = Join({{127, 124}, {97, 96}, {65, 64}, {47, 35}, {103, 99}, Zeros(6)}),
    .extended_descriptor_in_register = Bit(49),
    .extended_subregister = {42, 40},
    .end_of_thread = Bit(34),
    .serialize = Bit(33),
};

// The hardware's compaction tables.
constexpr uint64_t kControls[] = {0x4,     0x3,     0x2000,  0x2004,  0x2003,  0x80004, 0x24,    0xa0004,
                                  0x0,     0x10004, 0x13,    0x60004, 0x20004, 0x22004, 0x40004, 0x104,
                                  0xa0003, 0x184,   0x2001,  0x144,   0x1c4,   0x82004, 0x23,    0x33,
                                  0xa2004, 0x80003, 0x22000, 0x10003, 0xa0084, 0x20003, 0x8003,  0x2024};
constexpr uint64_t kTypes[] = {0xd6954, 0x6954,  0x2b54,  0x56d54, 0xd4954, 0xd2954, 0x54d54, 0x800,
                               0xd0954, 0x2eccc, 0xb68cc, 0x52d54, 0x96844, 0x50d54, 0x36ccc, 0x16c44,
                               0x7154,  0x2cccc, 0x822,   0x2844,  0x26c2a, 0xec22,  0x97044, 0x694c,
                               0x8c8cc, 0x6854,  0x2ec4c, 0x2822,  0x6834,  0x6814,  0x68d4,  0x2954};
constexpr uint64_t kSubregisters[] = {0x0,   0x4000, 0x1000, 0x3000, 0x80,  0x2000, 0x5000, 0x8,  0x100, 0x6000, 0x7000,
                                      0x200, 0x4,    0x300,  0x280,  0x180, 0x380,  0x1c,   0x10, 0xc,   0x18,   0x14,
                                      0x2,   0x140,  0x40,   0x84,   0x5c,  0x42,   0x18c,  0x20, 0x60,  0x6300};
constexpr uint64_t kFirstRegions[] = {0x464, 0x0,   0x466, 0x465, 0x2,   0x200, 0x240, 0x340,
                                      0x224, 0x300, 0x226, 0x344, 0x467, 0x100, 0x1,   0xf10};
constexpr uint64_t kSecondRegions[] = {0x119, 0x0,  0x919, 0x800, 0x519, 0x8d0, 0x80,  0x89,
                                       0x889, 0xd0, 0xd1,  0xc0,  0xd19, 0x400, 0xc00, 0x8d1};
constexpr uint64_t kTernaryControls[] = {
    0x4a540004, 0x4a540003, 0x48540003, 0x4a542003, 0x48542003, 0x48540013, 0x4a540013, 0x48542013,
    0x4a542013, 0x4a542004, 0x48540004, 0x4a550004, 0x4a540024, 0x48542004, 0x4a542000, 0x4a550003,
    0x48542033, 0x48542023, 0x4a542033, 0x4a542023, 0x48540023, 0x48540033, 0x4a540023, 0x4a540033,
    0x48550004, 0x4a552004, 0x4a542024, 0x4a442000, 0x48540024, 0x4a550024, 0x4a542002, 0x48550003};
constexpr uint64_t kTernaryOperands[] = {
    0x12c300, 0x12c242, 0x16c343, 0x12c343, 0x160143, 0x16c34b, 0x14c343, 0x10c300, 0x16c300, 0x16cb43, 0x16e343,
    0x160100, 0x10c343, 0x12e300, 0x12e343, 0x12c34b, 0x120143, 0x12c308, 0x120100, 0x16e300, 0x12cb00, 0x14c300,
    0x12cb43, 0x16cb4b, 0x14c34b, 0x16e34b, 0x162143, 0x160943, 0x16c308, 0x16cb00, 0x120943, 0x14cb43};
constexpr uint64_t kTernarySubregisters[] = {0x0,     0x20000, 0x180,   0xa0000, 0x80380, 0x60000, 0x40000, 0x2000,
                                             0x1000,  0xc0000, 0x80000, 0xe0000, 0x6000,  0x80,    0x4000,  0x3000,
                                             0x5000,  0x7000,  0x100,   0x200,   0x300,   0x280,   0x380,   0xc0380,
                                             0x20100, 0x20180, 0x40180, 0x80300, 0x80280, 0x60080, 0xa0380, 0x40080};

constexpr CompactField kCompactBasic[] = {
    {{6, 0}, {6, 0}},
    {Bit(7), Bit(30)},
    {{15, 8}, {15, 8}},
    {{23, 16}, {63, 56}},
    {{28, 24}, Join({{95, 92}, {34, 31}, {28, 16}}), kControls},
    {{34, 30}, Join({{98, 98}, {91, 88}, {66, 66}, {50, 46}, {43, 35}}), kTypes},
    {{39, 35}, Join({{103, 99}, {71, 67}, {55, 51}}), kSubregisters},
    {{47, 40}, {79, 72}},
    {{51, 48}, Join({{87, 80}, {65, 64}, {45, 44}}), kFirstRegions},
    {{55, 52}, Join({{121, 112}, {97, 96}}), kSecondRegions},
    {{63, 56}, {111, 104}},
};

constexpr CompactField kCompactTernary[] = {
    {{6, 0}, {6, 0}},
    {Bit(7), Bit(30)},
    {{15, 8}, {15, 8}},
    {{23, 16}, {63, 56}},
    {{28, 24},
     Join({{95, 92}, {90, 88}, {82, 80}, {50, 50}, {48, 48}, {42, 36}, {34, 31}, {28, 16}}),
     kTernaryControls},
    {{34, 30}, Join({{114, 112}, {98, 96}, {91, 91}, {87, 83}, {66, 64}, {47, 43}, {35, 35}}), kTernaryOperands},
    {{39, 35}, Join({{119, 115}, {103, 99}, {71, 67}, {55, 51}}), kTernarySubregisters},
    {{47, 40}, {79, 72}},
    {{55, 48}, {127, 120}},
    {{63, 56}, {111, 104}},
};

}  // namespace

constexpr Layout kGen12Layout = {
    .opcodes = kOpcodeCodes,
    .register_types = kRegisterTypes,
    .immediate_types = kImmediateTypes,
    .ternary_types = kRegisterTypes,
    .ternary_vertical_strides = kTernaryVerticalStrides,
    .execution_size = {18, 16},
    .channel_offset = Join({{21, 19}, Zeros(2)}),
    .no_mask = Bit(31),
    .predicate = {27, 24},
    .invert_predicate = Bit(28),
    .flag = {23, 22},
    .ternary_flag = {23, 22},
    .condition = {95, 92},
    .saturate = Bit(34),
    .write_accumulator = Bit(33),
    .atomic = Bit(32),
    .scoreboard = {15, 8},
    .basic = {kDestination, {Source(64, 46, 40, 44), Source(96, 47, 88, 120)}},
    .wide_immediate = Join({{95, 64}, {127, 96}}),
    .ternary = {kTernaryDestination,
                {TernarySource(64, Bit(46), 40, Join({{43, 43}, {35, 35}}), 44),
                 TernarySource(96, {}, 88, Join({{91, 91}, {83, 83}}), 86), TernarySource(112, Bit(47), 80, {}, 84)}},
    .send = kSendLayout,
    .branch = {.control = Bit(33)},
    .compaction = {.basic = kCompactBasic,
                   .ternary = kCompactTernary,
                   .immediate = {63, 52},
                   .immediates_by_type = true},
};

}  // namespace heddle::gen
