#include "tools/bench/numbers.h"

#include <cstring>
#include <limits>
#include <random>
#include <type_traits>

namespace heddle::bench {
namespace {

template <typename T>
Number LoadAs(const char* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <typename T>
void StoreAs(Number number, char* to) {
  T value;
  if constexpr (std::is_integral_v<T>) {
    value = number < 0 ? static_cast<T>(static_cast<int64_t>(number)) : static_cast<T>(static_cast<uint64_t>(number));
  } else {
    value = static_cast<T>(number);
  }
  std::memcpy(to, &value, sizeof value);
}

template <typename T>
constexpr NumberType Describe(const char* name) {
  using Limits = std::numeric_limits<T>;
  return {name,          sizeof(T),         Limits::is_integer, Limits::lowest(),
          Limits::max(), Limits::epsilon(), LoadAs<T>,          StoreAs<T>};
}

}  // namespace

constexpr NumberType kChar = Describe<int8_t>("char");
constexpr NumberType kUchar = Describe<uint8_t>("uchar");
constexpr NumberType kShort = Describe<int16_t>("short");
constexpr NumberType kUshort = Describe<uint16_t>("ushort");
constexpr NumberType kInt = Describe<int32_t>("int");
constexpr NumberType kUint = Describe<uint32_t>("uint");
constexpr NumberType kLong = Describe<int64_t>("long");
constexpr NumberType kUlong = Describe<uint64_t>("ulong");
constexpr NumberType kHalf = {"half", 2, false, -65504, 65504, 0x1p-10, LoadAs<_Float16>, StoreAs<_Float16>};
constexpr NumberType kFloat = Describe<float>("float");
constexpr NumberType kDouble = Describe<double>("double");

std::string NumberType::Pack(const std::vector<Number>& values) const {
  std::string array(values.size() * size, 0);
  for (size_t i = 0; i < values.size(); ++i) store(values[i], &array[i * size]);
  return array;
}

std::string NumberType::Random(size_t count, Number low, Number high, uint32_t seed) const {
  std::mt19937_64 random(seed);
  std::string array(count * size, 0);
  const Number step = (high - low + (is_integer ? 1 : 0)) * 0x1p-64L;
  for (size_t i = 0; i < count; ++i) {
    const Number offset = random() * step;
    store(low + (is_integer ? static_cast<uint64_t>(offset) : offset), &array[i * size]);
  }
  return array;
}

std::string ValueType::name() const { return number->name + (lanes == 1 ? "" : std::to_string(lanes)); }

std::optional<ValueType> FindValueType(std::string_view name) {
  for (const NumberType* number :
       {&kChar, &kUchar, &kShort, &kUshort, &kInt, &kUint, &kLong, &kUlong, &kHalf, &kFloat, &kDouble}) {
    for (const size_t lanes : {1, 2, 3, 4, 8, 16}) {
      if (const ValueType type = {number, lanes}; type.name() == name) return type;
    }
  }
  return std::nullopt;
}

std::string Repeat(std::string_view pattern, size_t size) {
  std::string repeated;
  repeated.reserve(size);
  while (repeated.size() < size) repeated += pattern.substr(0, size - repeated.size());
  return repeated;
}

}  // namespace heddle::bench
