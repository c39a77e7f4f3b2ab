#pragma once

#include <cstdint>
#include <optional>

namespace heddle::gen {

// UV and V are immediates of eight 4-bit integers, and VF of four 8-bit floats.
enum class Type : uint8_t { kUD, kD, kUW, kW, kUB, kB, kUQ, kQ, kHF, kF, kDF, kUV, kV, kVF };

// Of one element, as the instruction computes with it.
constexpr uint32_t SizeOf(Type type) {
  constexpr uint8_t kSizes[] = {4, 4, 2, 2, 1, 1, 8, 8, 2, 4, 8, 2, 2, 4};
  return kSizes[static_cast<int>(type)];
}
constexpr bool IsFloat(Type type) {
  return type == Type::kHF || type == Type::kF || type == Type::kDF || type == Type::kVF;
}
constexpr bool IsSignedInteger(Type type) {
  return type == Type::kB || type == Type::kW || type == Type::kD || type == Type::kQ || type == Type::kV;
}
constexpr bool IsPackedVector(Type type) { return type >= Type::kUV; }

// An architecture register's value is the high half of its encoded number.
enum class File : uint8_t {
  kNull = 0,
  kAddress = 1,              // a0
  kAccumulator = 2,          // acc0 and acc1
  kFlag = 3,                 // f0 and f1
  kChannelEnable = 4,        // ce
  kMessageControl = 5,       // msg0
  kStackPointer = 6,         // sp
  kState = 7,                // sr0
  kControl = 8,              // cr0
  kNotification = 9,         // n0
  kInstructionPointer = 10,  // ip
  kThreadDependency = 11,    // tdr0
  kTimestamp = 12,           // tm0
  kFlowControl = 13,         // fc0
  kDebug = 15,               // dbg0
  kGeneral,
  kImmediate,
};

// Channel i is element (i / width) * vertical + (i % width) * horizontal. A destination uses only `horizontal`.
struct Region {
  // As `vertical` of an indirect source: each row of `width` channels takes the next address subregister.
  static constexpr uint8_t kAddressPerRow = 0xff;

  uint8_t vertical = 0;
  uint8_t width = 1;
  uint8_t horizontal = 0;

  constexpr uint32_t ElementOf(uint32_t channel) const {
    return channel / width * vertical + channel % width * horizontal;
  }
  // The distance between neighbouring channels, if that is the same for all `channels`.
  constexpr std::optional<uint8_t> Stride(uint32_t channels) const {
    if (vertical == kAddressPerRow) return std::nullopt;
    if (width == 1) return vertical;
    if (width >= channels || vertical == width * horizontal) return horizontal;
    return std::nullopt;
  }

  bool operator==(const Region&) const = default;
};

inline constexpr Region kScalarRegion = {0, 1, 0};
constexpr Region DestinationRegion(uint8_t stride) { return {0, 1, stride}; }
constexpr Region StridedRegion(uint8_t stride) { return {stride, 1, 0}; }
// The first two sources of a three-source instruction give no width: it follows from the strides.
constexpr Region TernaryRegion(uint8_t vertical, uint8_t horizontal) {
  return {vertical, static_cast<uint8_t>(horizontal != 0 && vertical > horizontal ? vertical / horizontal : 1),
          horizontal};
}

struct Operand {
  // The value of `macro_register` that selects none.
  static constexpr uint8_t kNoMacroRegister = 8;

  File file = File::kNull;
  Type type = Type::kUD;
  uint8_t number = 0;  // Within the file.
  uint8_t byte = 0;    // Within the register.
  Region region;

  bool negate = false;  // Bitwise in and, or, xor and not.
  bool absolute = false;

  // An indirect operand starts at byte a0.address_subregister + address_offset of the general registers.
  bool indirect = false;
  uint8_t address_subregister = 0;  // In words.
  int16_t address_offset = 0;

  // madm, math.invm and math.rsqtm: which of mme0 to mme7 holds the operand's extra precision.
  uint8_t macro_register = kNoMacroRegister;

  uint64_t immediate = 0;  // The bits of the value, zero-extended.

  bool operator==(const Operand&) const = default;
};

constexpr bool IsModified(const Operand& operand) { return operand.negate || operand.absolute; }

constexpr Operand GeneralRegister(uint8_t number, uint8_t byte, Type type, Region region) {
  return {.file = File::kGeneral, .type = type, .number = number, .byte = byte, .region = region};
}

constexpr Operand Immediate(Type type, uint64_t bits) {
  return {.file = File::kImmediate, .type = type, .immediate = bits};
}

}  // namespace heddle::gen
