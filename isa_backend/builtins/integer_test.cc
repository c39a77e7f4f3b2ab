#include <algorithm>
#include <bit>
#include <cmath>

#include "isa_backend/builtins/testing/expect_exact.h"

namespace heddle::builtins {
namespace {

using Wide = __int128;

// The reference sees x, y and z as Wide. Its result wraps to `result`.
#define WRAPPING(expression, value)                                                     \
  Expectation {                                                                         \
    expression, [=](const Numbers& arguments) {                                         \
      [[maybe_unused]] const Wide x = arguments[0], y = arguments[1], z = arguments[2]; \
      return result.FromBits(value);                                                    \
    }                                                                                   \
  }

Wide Saturate(const NumberType& type, Wide x) { return std::clamp<Wide>(x, type.Least(), type.Greatest()); }

Wide MulHi(const NumberType& type, Wide x, Wide y) {
  return type.is_signed ? x * y >> type.bits : static_cast<unsigned __int128>(x) * y >> type.bits;
}

Wide MadSat(const NumberType& type, Wide x, Wide y, Wide z) {
  Wide sum = 0;
  const bool overflows = __builtin_mul_overflow(x, y, &sum) || __builtin_add_overflow(sum, z, &sum);
  return overflows ? static_cast<Wide>(type.Greatest()) : Saturate(type, sum);
}

// Builds a number bit by bit.
uint64_t FromEachBit(int bits, const std::function<bool(int)>& bit) {
  uint64_t number = 0;
  for (int i = 0; i < bits; ++i) number |= uint64_t{bit(i)} << i;
  return number;
}

std::vector<Expectation> SameTypeFunctions(const NumberType& result) {
  const int bits = result.bits;
  return {
      WRAPPING("add_sat(x, y)", Saturate(result, x + y)),
      WRAPPING("sub_sat(x, y)", Saturate(result, x - y)),
      WRAPPING("hadd(x, y)", (x + y) >> 1),
      WRAPPING("rhadd(x, y)", (x + y + 1) >> 1),
      WRAPPING("min(x, y)", std::min(x, y)),
      WRAPPING("max(x, y)", std::max(x, y)),
      WRAPPING("clamp(x, min(y, z), max(y, z))", std::clamp(x, std::min(y, z), std::max(y, z))),
      WRAPPING("clz(x)", bits - std::bit_width(result.ToBits(x))),
      WRAPPING("ctz(x)", std::min(bits, std::countr_zero(result.ToBits(x)))),
      WRAPPING("popcount(x)", std::popcount(result.ToBits(x))),
      WRAPPING("mul_hi(x, y)", MulHi(result, x, y)),
      WRAPPING("mad_hi(x, y, z)", MulHi(result, x, y) + z),
      WRAPPING("mad_sat(x, y, z)", MadSat(result, x, y, z)),
      WRAPPING("rotate(x, y)", FromEachBit(bits, [&](int i) { return x >> ((i - y) & (bits - 1)) & 1; })),
      WRAPPING("bit_reverse(x)", FromEachBit(bits, [&](int i) { return x >> (bits - 1 - i) & 1; })),
      WRAPPING("bitselect(x, y, z)", (x & ~z) | (y & z)),
  };
}

TEST(Integer, EveryTypeAndWidth) {
  for (const NumberType& type : kIntegerTypes) {
    const std::vector<Column> cases = MakeCases({type, type, type}, 500);
    const NumberType result = type.Unsigned();
    for (int width : kWidths) {
      ExpectExact(HostLevels()[0], SameTypeFunctions(type), type, cases, width);
      ExpectExact(HostLevels()[0],
                  {WRAPPING("abs(x)", x < 0 ? -x : x), WRAPPING("abs_diff(x, y)", x < y ? y - x : x - y)}, result,
                  cases, width);
    }
  }
}

TEST(Integer, ScalarArgumentsApplyToEveryElement) {
  const NumberType result = kShort;
  ExpectExact(HostLevels()[0], {WRAPPING("clamp(x, (short)-5, (short)9)", std::clamp<Wide>(x, -5, 9))}, result,
              MakeCases({kShort, kShort, kShort}, 100), 8);
}

TEST(Integer, Upsample) {
  for (size_t i = 0; i < 6; ++i) {
    const NumberType high = kIntegerTypes[i], result = kIntegerTypes[i + 2];
    ExpectExact(HostLevels()[0], {WRAPPING("upsample(x, y)", x << high.bits | y)}, result,
                MakeCases({high, high.Unsigned(), high}, 100), 3);
  }
}

TEST(Integer, TwentyFourBitProducts) {
  for (const NumberType& result : {kInt, kUint}) {
    ExpectExact(HostLevels()[0],
                {WRAPPING("mul24(x >> 8, y >> 8)", (x >> 8) * (y >> 8)),
                 WRAPPING("mad24(x >> 8, y >> 8, z)", (x >> 8) * (y >> 8) + z)},
                result, MakeCases({result, result, result}, 100));
  }
}

TEST(Integer, BitFields) {
  for (const NumberType& result : kIntegerTypes) {
    const int bits = result.bits;
    for (const auto& [offset, count] : {std::pair{0, 0}, {bits, 0}, {0, bits}, {3, 4}, {bits - 2, 2}}) {
      const std::string field = std::to_string(offset) + ", " + std::to_string(count) + ")";
      const Wide mask = (Wide{1} << count) - 1;
      ExpectExact(
          HostLevels()[0],
          {WRAPPING("bitfield_insert(x, y, " + field, (x & ~(mask << offset)) | (y & mask) << offset),
           WRAPPING("bitfield_extract_unsigned(x, " + field, x >> offset & mask),
           WRAPPING("bitfield_extract_signed(x, " + field, (x >> offset & mask) - 2 * (x >> offset & (mask + 1) / 2))},
          result, MakeCases({result, result, result}, 50));
    }
  }
}

Wide DotOfBytes(const NumberType& a, Wide x, const NumberType& b, Wide y) {
  Wide sum = 0;
  for (int shift = 0; shift < 32; shift += 8) sum += a.FromBits(x >> shift) * b.FromBits(y >> shift);
  return sum;
}

TEST(Integer, DotProducts) {
  NumberType result = kInt;
  ExpectExact(HostLevels()[0],
              {WRAPPING("dot(as_char4(x), as_char4(y))", DotOfBytes(kChar, x, kChar, y)),
               WRAPPING("dot_4x8packed_us_int(x, y)", DotOfBytes(kUchar, x, kChar, y)),
               WRAPPING("dot_acc_sat_4x8packed_su_int(x, y, z)", Saturate(kInt, DotOfBytes(kChar, x, kUchar, y) + z))},
              result, MakeCases({kUint, kUint, kInt}, 500));
  result = kUint;
  ExpectExact(
      HostLevels()[0],
      {WRAPPING("dot_acc_sat(as_uchar4(x), as_uchar4(y), z)", Saturate(kUint, DotOfBytes(kUchar, x, kUchar, y) + z))},
      result, MakeCases({kUint, kUint, kUint}, 500));
}

TEST(Integer, LongLongDivisionNeedsNoRuntimeLibrary) {
  const NumberType result = kLong;
  ExpectExact(HostLevels()[0],
              {WRAPPING("(long)((long long)x * y / (z | 1))", x * y / (z | 1)),
               WRAPPING("(long)((long long)x * y % (z | 1))", x * y % (z | 1))},
              result, MakeCases({kLong, kLong, kLong}, 100));
}

TEST(Integer, LongLongConversionsNeedNoRuntimeLibrary) {
  const auto product = [](const Numbers& v) { return static_cast<__int128>(v[0]) * static_cast<__int128>(v[1]); };
  const std::vector<Column> longs = MakeCases({kLong, kLong}, 300);
  ExpectExact(HostLevels()[0],
              {{"(double)((long long)x * y)", [&](const Numbers& v) { return static_cast<double>(product(v)); }},
               {"(double)(float)(unsigned long long)((long long)x * y)",
                [&](const Numbers& v) { return static_cast<float>(static_cast<unsigned __int128>(product(v))); }}},
              kDouble, longs);
  const auto back = [&](const Numbers& v) { return static_cast<__int128>(static_cast<double>(product(v))); };
  ExpectExact(HostLevels()[0],
              {{"(long)((long long)(double)((long long)x * y) >> 40)",
                [&](const Numbers& v) { return static_cast<int64_t>(back(v) >> 40); }}},
              kLong, longs);
}

}  // namespace
}  // namespace heddle::builtins
