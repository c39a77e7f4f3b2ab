// Emulated doubles against the processor's own, bit for bit. SAMPLES sets the number of random cases.
#include <cmath>
#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "isa_backend/builtins/testing/host_program.h"

namespace heddle::builtins {
namespace {

size_t Samples() { return std::getenv("SAMPLES") ? std::stoul(std::getenv("SAMPLES")) : 30'000; }

void ExpectSameAsHardware(const std::vector<std::string>& expressions, const NumberType& result,
                          const std::vector<Column>& cases) {
  TargetInfo target = HostLevels().back();
  const std::vector<Numbers> expected = Evaluate(target, expressions, result, cases);
  target.emulates_doubles = true;
  target.vector_bits = 256;  // AVX-512 has operations that no GPU does.
  const std::vector<Numbers> actual = Evaluate(target, expressions, result, cases);
  for (size_t i = 0; i < expressions.size(); ++i) {
    const auto [got, wanted] = std::ranges::mismatch(actual[i], expected[i], Identical);
    EXPECT_TRUE(got == actual[i].end()) << expressions[i] << Describe(cases, got - actual[i].begin()) << " gave "
                                        << std::hexfloat << *got << " for " << *wanted;
  }
}

// A run of ones, or its complement, in a number near one end of the range or near 1. These make ties and long carries.
Number Awkward(std::mt19937_64& random) {
  constexpr uint64_t kExponents[] = {0, 485, 970, 1020, 1510, 1990};
  const uint64_t run = (uint64_t{1} << random() % 53) - (uint64_t{1} << random() % 53);
  const uint64_t exponent = kExponents[random() % std::size(kExponents)] + (random() % 57 >> random() % 6);
  return kDouble.FromBits(random() << 63 | exponent << 52 | (run << 12 >> 12));
}

std::vector<Column> ThreeDoubles() {
  std::vector<Column> cases = MakeCases({kDouble, kDouble, kDouble}, Samples());
  std::mt19937_64 random(1);
  const Numbers special = kDouble.SpecialValues();
  for (Column& column : cases) {
    for (size_t i = 0; i < Samples(); ++i) column.values.push_back(Awkward(random));
    for (size_t i = 0; i < Samples(); ++i) column.values.push_back(special[random() % special.size()]);
  }
  return cases;
}

TEST(SoftDouble, Arithmetic) {
  ExpectSameAsHardware({"x + y", "x - y", "x * y", "x / y", "sqrt(x)", "fma(x, y, z)", "-x", "copysign(x, y)",
                        // Nearly all cancels, or the exact result is near a double.
                        "x - as_double(as_long(x) ^ (as_ulong(y) >> (as_ulong(z) % 53 + 11)))", "fma(x, y, -(x * y))",
                        "fma(x, y, as_double(as_long(x * -y) + as_long(z) % 5))", "x * y / y", "sqrt(x * x)",
                        "fmin(x, y) + 0.0", "fmax(x, y) + 0.0"},
                       kDouble, ThreeDoubles());
}

TEST(SoftDouble, RoundingToWholeNumbers) {
  ExpectSameAsHardware({"trunc(x)", "floor(x)", "ceil(x)", "rint(x)", "round(x)"}, kDouble, ThreeDoubles());
}

TEST(SoftDouble, Comparisons) {
  ExpectSameAsHardware({"x == y", "x != y", "x < y", "x <= y", "x > y", "x >= y", "!(x < y)", "islessgreater(x, y)",
                        "isunordered(x, y)", "isordered(x, y)", "isnormal(x)", "isinf(x)", "isfinite(x)",
                        "__builtin_isfpclass(x, 0x155)", "__builtin_isfpclass(x, 0x332)"},
                       kInt, ThreeDoubles());
}

TEST(SoftDouble, ConversionsInEveryMode) {
  const auto in_every_mode = [](const std::string& name) {
    std::vector<std::string> expressions;
    for (const char* mode : {"rte", "rtz", "rtp", "rtn"}) expressions.push_back(absl::StrCat(name, "_", mode, "(x)"));
    return expressions;
  };
  const std::vector<Column> doubles = {ThreeDoubles().front()};
  for (const NumberType& other : {kChar, kInt, kUint, kLong, kUlong, kHalf, kFloat}) {
    ExpectSameAsHardware(in_every_mode(absl::StrCat("convert_", other.name, other.IsFloating() ? "" : "_sat")), other,
                         doubles);
    ExpectSameAsHardware(in_every_mode("convert_double"), kDouble, MakeCases({other}, Samples()));
  }
}

TEST(SoftDouble, TheLibraryRunsOnIt) {
  ExpectSameAsHardware({"log(x)", "fmod(x, y)", "({ int4 n; frexp((double4)(x, y, 1, x), &n).y + n.w; })"}, kDouble,
                       MakeCases({kDouble, kDouble}, Samples() / 10));
}

}  // namespace
}  // namespace heddle::builtins
