// How a value differs between work-items that run in lock step.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace heddle::analysis {

// The work-items form a grid: the lanes of a vector, times the parts, which are vectors that share control flow.
enum Axis : uint8_t { kLanes, kParts };

// Along one axis, value[i] = value[0] + i * step, in the low `valid_bits` bits and for active work-items.
struct Stride {
  static constexpr unsigned kAllBits = 64;

  std::optional<int64_t> step;
  // Fewer than all after, say, an extension that may follow a wrap. With none the step is only a good guess.
  unsigned valid_bits = 0;
  unsigned aligned_bits = 0;  // Trailing zeros of value[0].

  static Stride Exact(int64_t step, unsigned aligned_bits = 0) { return {step, kAllBits, aligned_bits}; }
  static Stride Guess(int64_t step) { return {.step = step}; }

  bool IsExact() const { return step && valid_bits == kAllBits; }
  bool IsUniform() const { return IsExact() && *step == 0; }

  bool operator==(const Stride&) const = default;
};

// The default is a value about which nothing is known.
struct Shape {
  std::array<Stride, 2> strides;

  static Shape Uniform(unsigned aligned_bits = 0) {
    return {Stride::Exact(0, aligned_bits), Stride::Exact(0, aligned_bits)};
  }

  const Stride& lanes() const { return strides[kLanes]; }
  const Stride& parts() const { return strides[kParts]; }
  bool IsUniform() const { return lanes().IsUniform() && parts().IsUniform(); }

  bool operator==(const Shape&) const = default;
};

// How many lanes and parts there are.
using LockStep = std::array<unsigned, 2>;

}  // namespace heddle::analysis
