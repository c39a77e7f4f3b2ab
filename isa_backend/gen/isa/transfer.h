#pragma once

#include <algorithm>
#include <string_view>
#include <type_traits>

#include "isa_backend/gen/isa/layout.h"

namespace heddle::gen {

// Moves values into the fields of an instruction, or out of them. Because each call works in both directions, the
// order of fields and the choices between them are written once, and the encoder and the decoder cannot disagree.
class Transfer {
 public:
  static Transfer Writing() { return {false, 0}; }
  static Transfer Reading(Bits bits) { return {true, bits}; }

  bool reading() const { return reading_; }
  Bits bits() const { return bits_; }
  // The name of the first value that had no encoding, or of the first field that held none. Empty if all went well.
  std::string_view failure() const { return failure_; }

  void Require(bool condition, std::string_view name) {
    if (!condition && failure_.empty()) failure_ = name;
  }

  template <typename T>
  void Number(std::string_view name, const BitField& field, T& value) {
    if (reading_) {
      value = static_cast<T>(Extend<T>(field, field.Read(bits_)));
      return;
    }
    const Bits spread = field.Spread(static_cast<uint64_t>(value));
    Require(Extend<T>(field, field.Read(spread)) == static_cast<uint64_t>(value), name);
    bits_ |= spread;
  }

  void Flag(std::string_view name, const BitField& field, bool& value) {
    if (reading_) {
      value = !field.empty() && field.Read(bits_) == field.AllOnes();
    } else if (value) {
      Require(!field.empty(), name);
      bits_ |= field.Mask();
    }
  }

  template <typename T>
  void Choice(std::string_view name, const BitField& field, std::type_identity_t<Codes<T>> codes, T& value) {
    const auto found = reading_ ? std::ranges::find(codes, field.Read(bits_), &Code<T>::bits)
                                : std::ranges::find(codes, value, &Code<T>::value);
    Require(found != codes.end(), name);
    if (found == codes.end()) return;
    value = found->value;
    Filler(field, found->bits);
  }

  // What is written but means nothing to a reader.
  void Filler(const BitField& field, uint64_t value) {
    if (!reading_) bits_ |= field.Spread(value);
  }

 private:
  Transfer(bool reading, Bits bits) : reading_(reading), bits_(bits) {}

  template <typename T>
  static uint64_t Extend(const BitField& field, uint64_t value) {
    if (!std::is_signed_v<T> || field.empty()) return value;
    const uint64_t sign = uint64_t{1} << (field.width() - 1);
    return (value ^ sign) - sign;
  }

  bool reading_;
  Bits bits_;
  std::string_view failure_;
};

}  // namespace heddle::gen
