#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>

namespace heddle::gen {

// An encoded instruction. The compact form is the low half.
using Bits = unsigned __int128;

// A number whose bits are scattered over an instruction. An empty field holds only zero.
class BitField {
 public:
  struct Run {
    constexpr Run() = default;
    constexpr Run(int high, int low_bit) : low(low_bit), width(high - low_bit + 1) {}

    uint8_t low = 0;
    uint8_t width = 0;
  };

  // Bits of the number that are not stored, and so must be zero.
  static constexpr Run Zeros(int width) { return {kNowhere + width - 1, kNowhere}; }

  constexpr BitField() = default;
  constexpr BitField(int high, int low) { Append({high, low}); }

  // The most significant run comes first.
  static constexpr BitField Join(std::initializer_list<Run> runs) {
    BitField field;
    for (const Run& run : runs) field.Append(run);
    return field;
  }

  constexpr bool empty() const { return count_ == 0; }
  constexpr int width() const { return width_; }
  constexpr uint64_t AllOnes() const { return LowBits(width_); }

  constexpr uint64_t Read(Bits bits) const {
    Bits value = 0;
    for (int i = 0; i < count_; ++i) {
      const Run run = runs_[i];
      value = value << run.width | (run.low == kNowhere ? 0 : bits >> run.low & LowBits(run.width));
    }
    return value;
  }

  // The instruction bits that hold `value`. What does not fit is dropped.
  constexpr Bits Spread(uint64_t value) const {
    Bits bits = 0;
    Bits rest = value;
    for (int i = count_ - 1; i >= 0; --i) {
      const Run run = runs_[i];
      if (run.low != kNowhere) bits |= (rest & LowBits(run.width)) << run.low;
      rest >>= run.width;
    }
    return bits;
  }

  constexpr Bits Mask() const { return Spread(AllOnes()); }

 private:
  static constexpr int kNowhere = 128;
  static constexpr uint64_t LowBits(int count) { return (Bits{1} << count) - 1; }

  constexpr void Append(Run run) {
    runs_[count_++] = run;
    width_ += run.width;
  }

  std::array<Run, 8> runs_;
  uint8_t count_ = 0;
  uint8_t width_ = 0;
};

constexpr BitField Bit(int position) { return {position, position}; }

}  // namespace heddle::gen
