// What the encodings from Gen7 to Gen11 have in common.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "isa_backend/gen/isa/layout.h"

namespace heddle::gen::classic {

using enum Opcode;

inline constexpr Code<Opcode> kCommonOpcodes[] = {
    {kIllegal, 0}, {kMov, 1},  {kSel, 2},   {kNot, 4},    {kAnd, 5},    {kOr, 6},     {kXor, 7},   {kShr, 8},
    {kShl, 9},     {kAsr, 12}, {kCmp, 16},  {kCmpn, 17},  {kBfrev, 23}, {kBfe, 24},   {kBfi1, 25}, {kBfi2, 26},
    {kJmpi, 32},   {kIf, 34},  {kElse, 36}, {kEndif, 37}, {kWhile, 39}, {kBreak, 40}, {kCont, 41}, {kHalt, 42},
    {kCall, 44},   {kRet, 45}, {kWait, 48}, {kSend, 49},  {kSendc, 50}, {kMath, 56},  {kAdd, 64},  {kMul, 65},
    {kAvg, 66},    {kFrc, 67}, {kRndu, 68}, {kRndd, 69},  {kRnde, 70},  {kRndz, 71},  {kMac, 72},  {kMach, 73},
    {kLzd, 74},    {kFbh, 75}, {kFbl, 76},  {kCbit, 77},  {kAddc, 78},  {kSubb, 79},  {kMad, 91},  {kNop, 126},
};

template <size_t kCount>
constexpr auto Extend(const auto& opcodes, const Code<Opcode> (&more)[kCount]) {
  std::array<Code<Opcode>, sizeof opcodes / sizeof(Code<Opcode>) + kCount> all = {};
  std::ranges::copy(more, std::ranges::copy(opcodes, all.begin()).out);
  return all;
}

// All of a source but its type and its indirect address. The two differ in where their file and their register are.
constexpr OperandLayout Source(int file, int base) {
  return {
      .is_general = Bit(file),
      .is_immediate = {file + 1, file},
      .number = {base + 12, base + 5},
      .byte = {base + 4, base},
      .vertical = {base + 24, base + 21},
      .width = {base + 20, base + 18},
      .horizontal = {base + 17, base + 16},
      .negate = Bit(base + 14),
      .absolute = Bit(base + 13),
      .indirect = BitField::Join({{base + 15, base + 15}, {file, file}}),
      .macro_register = {base + 3, base},
      .immediate = {127, 96},
  };
}

constexpr OperandLayout Align16Destination(BitField type) {
  return {
      .type = type,
      .number = {63, 56},
      .byte = BitField::Join({{55, 53}, BitField::Zeros(2)}),
      .macro_register = {52, 49},
      .channels = {52, 49},
  };
}

constexpr OperandLayout Align16Source(BitField type, int base, int modifiers) {
  return {
      .type = type,
      .number = {base + 19, base + 12},
      .byte = BitField::Join({{base + 11, base + 9}, BitField::Zeros(2)}),
      .negate = Bit(modifiers + 1),
      .absolute = Bit(modifiers),
      .macro_register = {base + 4, base + 1},
      .channels = {base + 8, base + 1},
      .replicate = Bit(base),
  };
}

// The hardware's compaction tables.
inline constexpr uint64_t kControls[] = {0x2,    0x4000, 0x4001,  0x4002,  0x4003,  0x4004,  0x4005,  0x4007,
                                         0x4008, 0x4009, 0x400d,  0x6000,  0x6001,  0x6002,  0x6003,  0x6004,
                                         0x6005, 0x6007, 0x6009,  0x600d,  0x6010,  0x6100,  0x8000,  0x8002,
                                         0x8004, 0x8100, 0x16000, 0x16010, 0x18000, 0x18100, 0x28000, 0x28100};
inline constexpr uint64_t kSubregisters[] = {0x0,    0x1,    0x8,    0xf,    0x10,   0x80,   0x100,  0x180,
                                             0x200,  0x210,  0x280,  0x1000, 0x1001, 0x1081, 0x1082, 0x1083,
                                             0x1084, 0x1087, 0x1088, 0x108e, 0x108f, 0x1180, 0x11e8, 0x2000,
                                             0x2180, 0x3000, 0x3c87, 0x4000, 0x5000, 0x6000, 0x7000, 0x701c};
inline constexpr uint64_t kRegions[] = {0x0,   0x2,   0x10,  0x12,  0x18,  0x20,  0x28,  0x48,  0x50,  0x70,  0x78,
                                        0x300, 0x302, 0x308, 0x310, 0x312, 0x320, 0x328, 0x338, 0x340, 0x342, 0x348,
                                        0x350, 0x360, 0x368, 0x370, 0x371, 0x378, 0x468, 0x469, 0x46a, 0x588};

// The generations differ in the bits that the controls and the types stand for, and in the table of types.
constexpr std::array<CompactField, 12> CompactBasic(BitField controls, BitField types,
                                                    std::span<const uint64_t> type_table) {
  return {{
      {{6, 0}, {6, 0}},
      {Bit(7), Bit(30)},
      {{12, 8}, controls, kControls},
      {{17, 13}, types, type_table},
      {{22, 18}, BitField::Join({{100, 96}, {68, 64}, {52, 48}}), kSubregisters},
      {Bit(23), Bit(28)},
      {{27, 24}, {27, 24}},
      {{34, 30}, {88, 77}, kRegions},
      {{39, 35}, {120, 109}, kRegions},
      {{47, 40}, {60, 53}},
      {{55, 48}, {76, 69}},
      {{63, 56}, {108, 101}},
  }};
}

inline constexpr BitField kCompactImmediate = BitField::Join({{39, 35}, {63, 56}});

}  // namespace heddle::gen::classic
