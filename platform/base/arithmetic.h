#pragma once

#include <concepts>
#include <type_traits>

namespace heddle {

template <std::integral T>
constexpr T DivideRoundingUp(T value, std::type_identity_t<T> divisor) {
  return value / divisor + (value % divisor != 0);
}

template <std::integral T>
constexpr T RoundUp(T value, std::type_identity_t<T> multiple) {
  return DivideRoundingUp(value, multiple) * multiple;
}

}  // namespace heddle
