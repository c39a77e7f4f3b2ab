// Packing, unpacking and printing of the structures that the GPU reads from memory.
//
// A structure is plain data with a `Fields` method that names each member and where a generation keeps it. That one
// list drives all three directions.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_format.h"
#include "gpu_hw/generation.h"

namespace heddle::hw {

// Bits `low` to `high`, counted from the start of `dword` and possibly reaching into the next one.
struct Field {
  enum class Kind : uint8_t {
    kNumber,
    kAddress,           // A number that names memory, not an offset into a heap.
    kPowerOfTwo,        // The exponent is stored.
    kZeroOrPowerOfTwo,  // The same, but a stored zero means zero.
  };

  uint8_t dword;
  uint8_t low;
  uint8_t high;
  uint8_t shift = 0;  // The value is a multiple of 2 to this power, and stored divided by it.
  uint16_t bias = 0;  // Subtracted before storing.
  Kind kind = Kind::kNumber;

  constexpr uint64_t Mask() const { return ~uint64_t{0} >> (63 - (high - low)); }
  constexpr uint64_t Stored(uint64_t value) const {
    const uint64_t scaled = (value - bias) >> shift;
    return kind >= Kind::kPowerOfTwo && scaled != 0 ? std::countr_zero(scaled) : scaled;
  }
  constexpr uint64_t Meaning(uint64_t stored) const {
    const bool is_exponent = kind == Kind::kPowerOfTwo || (kind == Kind::kZeroOrPowerOfTwo && stored != 0);
    return ((is_exponent ? uint64_t{1} << stored : stored) << shift) + bias;
  }
  constexpr bool Holds(uint64_t value) const {
    return value >= bias && Stored(value) <= Mask() && Meaning(Stored(value)) == value;
  }
  constexpr uint64_t Read(std::span<const uint32_t> dwords) const {
    const uint64_t bits = dwords[dword] | (high > 31 ? uint64_t{dwords[dword + 1]} << 32 : 0);
    return Meaning(bits >> low & Mask());
  }
  constexpr void Write(uint64_t value, std::span<uint32_t> dwords) const {
    const uint64_t bits = Stored(value) << low;
    dwords[dword] |= static_cast<uint32_t>(bits);
    if (high > 31) dwords[dword + 1] |= static_cast<uint32_t>(bits >> 32);
  }
};

constexpr Field Bit(uint8_t dword, uint8_t bit) { return {dword, bit, bit}; }
constexpr Field Bits(uint8_t dword, uint8_t low, uint8_t high) { return {dword, low, high}; }
constexpr Field Dword(uint8_t dword) { return {dword, 0, 31}; }
// An address or a size whose low bits must be zero.
constexpr Field Aligned(uint8_t dword, uint8_t low, uint8_t high) { return {dword, low, high, low}; }
constexpr Field MinusOne(uint8_t dword, uint8_t low, uint8_t high) { return {dword, low, high, 0, 1}; }
// `least` is what a stored zero stands for, or would.
constexpr Field PowerOfTwo(uint8_t dword, uint8_t low, uint8_t high, uint32_t least,
                           Field::Kind kind = Field::Kind::kPowerOfTwo) {
  return {dword, low, high, static_cast<uint8_t>(std::countr_zero(least)), 0, kind};
}

// From Gen8 on an address takes two dwords, and what follows it moves.
constexpr bool HasWideAddresses(const Generation& generation) { return generation.id >= GenerationId::kGen8; }
constexpr Field Address(const Generation& generation, uint8_t dword, uint8_t low) {
  return {dword, low, static_cast<uint8_t>(HasWideAddresses(generation) ? 47 : 31), low, 0, Field::Kind::kAddress};
}

// A field that the layout settles, and that no reader needs.
void Fixed(auto& field, std::string_view name, uint64_t value, Field where) { field(name, value, where); }

// The first dword of a command.
struct Header {
  uint32_t opcode;

  // Commands of the memory interface, of type 0, have a shorter opcode than those of the pipelines.
  constexpr bool Starts(uint32_t dword) const {
    return (dword & (dword >> 29 == 0 ? 0xff800000 : 0xffff0000)) == opcode;
  }
  constexpr uint32_t Pack(uint32_t dwords) const { return opcode | (dwords > 1 ? dwords - 2 : 0); }

  // The first sixteen opcodes of the memory interface, and one subtype of the pipelines, have no length.
  static constexpr uint32_t DwordsOf(uint32_t dword) {
    return dword >> 27 == 0 || dword >> 27 == 0b011'01 ? 1 : (dword & 0xff) + 2;
  }
};

template <typename Structure>
constexpr uint32_t DwordsOf(const Generation& generation) {
  if constexpr (requires { Structure::kDwords; }) {
    return Structure::kDwords;
  } else {
    return Structure::Dwords(generation);
  }
}

// Fills the first DwordsOf<Structure> of `dwords`. Fails if a member does not fit its field.
template <typename Structure>
absl::Status Pack(const Generation& generation, Structure structure, std::span<uint32_t> dwords) {
  const uint32_t count = DwordsOf<Structure>(generation);
  std::ranges::fill(dwords.first(count), 0);
  if constexpr (requires { Structure::kHeader; }) dwords[0] = Structure::kHeader.Pack(count);
  absl::Status status;
  structure.Fields(generation, [&](std::string_view name, auto member, Field field) {
    const auto value = static_cast<uint64_t>(member);
    if (field.Holds(value)) return field.Write(value, dwords);
    status.Update(absl::OutOfRangeError(absl::StrFormat("%s: %s cannot be %#x", Structure::kName, name, value)));
  });
  return status;
}

template <typename Structure>
Structure Unpack(const Generation& generation, std::span<const uint32_t> dwords) {
  Structure structure;
  structure.Fields(generation, [&]<typename Member>(std::string_view, Member& member, Field field) {
    member = static_cast<Member>(field.Read(dwords));
  });
  return structure;
}

// The name, and the members that are not zero.
template <typename Structure>
std::string Print(const Generation& generation, Structure structure) {
  std::string text(Structure::kName);
  structure.Fields(generation, [&](std::string_view name, auto member, Field) {
    if (const auto value = static_cast<uint64_t>(member)) absl::StrAppendFormat(&text, " %s=%#x", name, value);
  });
  return text;
}

}  // namespace heddle::hw
