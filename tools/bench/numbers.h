// OpenCL C's scalar types on the host: arrays of them are bytes, and any one value fits a Number.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::bench {

using Number = long double;

struct NumberType {
  Number Load(std::string_view array, size_t index) const { return load(array.data() + index * size); }
  // Floating-point values round to the nearest. Integers wrap around.
  std::string Pack(const std::vector<Number>& values) const;
  Number Convert(Number value) const { return Load(Pack({value}), 0); }
  // From [low, high), or for integers [low, high]. Each is a value of this type.
  std::string Random(size_t count, Number low, Number high, uint32_t seed) const;

  const char* name;
  size_t size;
  bool is_integer;
  Number lowest;
  Number highest;
  Number epsilon;
  Number (*load)(const char* from);
  void (*store)(Number value, char* to);
};

extern const NumberType kChar, kUchar, kShort, kUshort, kInt, kUint, kLong, kUlong, kHalf, kFloat, kDouble;

// A scalar type, or a vector such as float4.
struct ValueType {
  size_t stored_lanes() const { return lanes == 3 ? 4 : lanes; }
  size_t size() const { return stored_lanes() * number->size; }
  std::string name() const;

  const NumberType* number = nullptr;
  size_t lanes = 1;
};

std::optional<ValueType> FindValueType(std::string_view name);

// `pattern`, over and over, cut to `size` bytes.
std::string Repeat(std::string_view pattern, size_t size);

}  // namespace heddle::bench
