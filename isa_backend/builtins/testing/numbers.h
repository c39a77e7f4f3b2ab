// OpenCL's scalar types as run-time values, so that one test covers all of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "isa_backend/builtins/rounding.h"

namespace heddle::builtins {

// Holds every value of every type exactly.
using Number = long double;
using Numbers = std::vector<Number>;

struct NumberType {
  const char* name;
  int bits;
  bool is_signed;
  int precision = 0;  // Zero for an integer.

  bool IsFloating() const { return precision != 0; }
  Number Least() const;  // Both finite.
  Number Greatest() const;
  NumberType Signed() const;  // The integers of the same width.
  NumberType Unsigned() const;
  std::string Spelling(int width) const { return name + (width == 1 ? "" : std::to_string(width)); }

  // The distance between the type's numbers around x.
  Number Ulp(Number x) const;
  // Integers saturate, and NaN gives zero.
  Number Round(Number x, Rounding rounding = Rounding::kToNearestEven) const;
  Number FromBits(uint64_t pattern) const;
  uint64_t ToBits(Number x) const;

  // Zeros, limits, infinities, NaN, ties and their neighbours.
  Numbers SpecialValues() const;
  // A mix of any bit pattern and magnitudes that programs use.
  Number Random(std::mt19937_64& random) const;
};

inline constexpr NumberType kChar = {"char", 8, true}, kUchar = {"uchar", 8, false};
inline constexpr NumberType kShort = {"short", 16, true}, kUshort = {"ushort", 16, false};
inline constexpr NumberType kInt = {"int", 32, true}, kUint = {"uint", 32, false};
inline constexpr NumberType kLong = {"long", 64, true}, kUlong = {"ulong", 64, false};
inline constexpr NumberType kHalf = {"half", 16, true, 11}, kFloat = {"float", 32, true, 24},
                            kDouble = {"double", 64, true, 53};

inline constexpr NumberType kIntegerTypes[] = {kChar, kUchar, kShort, kUshort, kInt, kUint, kLong, kUlong};
inline constexpr NumberType kFloatingTypes[] = {kHalf, kFloat, kDouble};
inline constexpr NumberType kAllTypes[] = {kChar, kUchar, kShort, kUshort, kInt,   kUint,
                                           kLong, kUlong, kHalf,  kFloat,  kDouble};
inline constexpr int kWidths[] = {1, 2, 3, 4, 8, 16};

// One argument's values, case by case.
struct Column {
  NumberType type;
  Numbers values;
};

// Special values in every pair of neighbouring columns, then seeded random ones. Every vector width divides the count.
std::vector<Column> MakeCases(const std::vector<NumberType>& types, size_t random_count);

// Equal with the same sign, or both NaN.
bool Identical(Number a, Number b);

// The arguments of one case, for a failure's message.
std::string Describe(const std::vector<Column>& cases, size_t row);

}  // namespace heddle::builtins
