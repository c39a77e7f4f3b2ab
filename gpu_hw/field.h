// Packing, unpacking and printing of the structures that the GPU reads from memory.
//
// A structure is plain data with a `Fields` method that names each member and where it lies. That one list drives all
// three directions.
#pragma once

#include <algorithm>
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
  uint8_t dword;
  uint8_t low;
  uint8_t high;
  uint8_t shift = 0;  // The value is a multiple of 2 to this power, and stored divided by it.
  uint8_t bias = 0;   // Subtracted before storing.

  constexpr uint64_t Mask() const { return ~uint64_t{0} >> (63 - (high - low)); }

  constexpr bool Holds(uint64_t value) const {
    const uint64_t stored = (value - bias) >> shift;
    return value >= bias && stored <= Mask() && (stored << shift) + bias == value;
  }
  constexpr uint64_t Read(std::span<const uint32_t> dwords) const {
    const uint64_t bits = dwords[dword] | (high > 31 ? uint64_t{dwords[dword + 1]} << 32 : 0);
    return ((bits >> low & Mask()) << shift) + bias;
  }
  constexpr void Write(uint64_t value, std::span<uint32_t> dwords) const {
    const uint64_t bits = (value - bias) >> shift << low;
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

// The entry of i915's table of cache policies that uses L3 and the last-level cache, as a field holds it.
inline constexpr uint8_t kCachedPolicy = 2 << 1;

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
  structure.Fields([&](std::string_view name, auto member, Field field) {
    const auto value = static_cast<uint64_t>(member);
    if (field.Holds(value)) return field.Write(value, dwords);
    status.Update(absl::OutOfRangeError(absl::StrFormat("%s: %s cannot be %#x", Structure::kName, name, value)));
  });
  return status;
}

template <typename Structure>
Structure Unpack(std::span<const uint32_t> dwords) {
  Structure structure;
  structure.Fields([&]<typename Member>(std::string_view, Member& member, Field field) {
    member = static_cast<Member>(field.Read(dwords));
  });
  return structure;
}

// The name, and the members that are not zero.
template <typename Structure>
std::string Print(Structure structure) {
  std::string text(Structure::kName);
  structure.Fields([&](std::string_view name, auto member, Field) {
    if (const auto value = static_cast<uint64_t>(member)) absl::StrAppendFormat(&text, " %s=%#x", name, value);
  });
  return text;
}

}  // namespace heddle::hw
