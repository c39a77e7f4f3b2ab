#include <cmath>

#include "absl/strings/str_format.h"
#include "isa_backend/builtins/testing/expect_exact.h"

namespace heddle::builtins {
namespace {

constexpr std::pair<const char*, std::optional<Rounding>> kModes[] = {
    {"", std::nullopt},      {"_rte", Rounding::kToNearestEven}, {"_rtz", Rounding::kTowardZero},
    {"_rtp", Rounding::kUp}, {"_rtn", Rounding::kDown},
};

// Adds the values of `from` around those where `to` changes its behaviour: its limits, and ties between its numbers.
std::vector<Column> CasesBetween(const NumberType& from, const NumberType& to) {
  std::vector<Column> cases = MakeCases({from}, 200);
  const std::vector<Column> landmarks = MakeCases({to}, 40);
  for (Number landmark : landmarks[0].values) {
    const Number tie = from.Round(landmark + to.Ulp(landmark) / 2);
    for (Number value : {landmark, tie, tie - from.Ulp(tie), tie + from.Ulp(tie)})
      cases[0].values.push_back(from.Round(value));
  }
  return cases;
}

std::optional<Number> Converted(const NumberType& from, const NumberType& to, Number x, Rounding rounding,
                                bool saturates) {
  if (saturates || to.IsFloating()) return to.Round(x, rounding);
  if (!from.IsFloating()) return to.FromBits(from.is_signed ? kLong.ToBits(x) : kUlong.ToBits(x));
  return x >= to.Least() && x <= to.Greatest() ? std::optional(to.Round(x, rounding)) : std::nullopt;
}

void ExpectConversions(const NumberType& from, const NumberType& to, int width) {
  std::vector<Expectation> expectations;
  for (const auto& [suffix, mode] : kModes) {
    const Rounding rounding = mode.value_or(to.IsFloating() ? Rounding::kToNearestEven : Rounding::kTowardZero);
    for (bool saturates : {false, true}) {
      if (saturates && to.IsFloating()) continue;
      expectations.push_back({absl::StrFormat("convert_%s%s%s(x)", to.Spelling(width), saturates ? "_sat" : "", suffix),
                              [=](const Numbers& x) { return Converted(from, to, x[0], rounding, saturates); }});
    }
  }
  ExpectExact(width == 1 ? HostLevels().front() : HostLevels().back(), expectations, to, CasesBetween(from, to), width);
}

TEST(Conversion, EveryPairOfTypesInEveryMode) {
  size_t pairs = 0;
  for (const NumberType& from : kAllTypes) {
    for (const NumberType& to : kAllTypes) {
      ExpectConversions(from, to, 1);
      ExpectConversions(from, to, kWidths[1 + pairs++ % 5]);
    }
  }
}

TEST(Conversion, CastFromDoubleToHalfRoundsOnce) {
  ExpectExact(HostLevels().back(), {{"(half)x", [](const Numbers& x) { return kHalf.Round(x[0]); }}}, kHalf,
              CasesBetween(kDouble, kHalf));
}

TEST(HalfStorage, LoadsEveryHalf) {
  Column patterns = {kUshort};
  for (int bits = 0; bits < 65536; ++bits) patterns.values.push_back(bits);
  for (const TargetInfo& level : HostLevels()) {
    ExpectExact(level, {{"vload_half(0, (half*)&x)", [](const Numbers& x) { return kHalf.FromBits(x[0]); }}}, kFloat,
                {patterns});
  }
}

TEST(HalfStorage, StoresInEveryMode) {
  for (const NumberType& from : {kFloat, kDouble}) {
    for (int width : kWidths) {
      const std::string n = width == 1 ? "" : std::to_string(width);
      std::vector<Expectation> expectations;
      for (const auto& [suffix, mode] : kModes) {
        expectations.push_back(
            {absl::StrFormat("({ ushort h[48]; vstore_half%s%s(x, 2, (half*)h); vload_half%s(0, (half*)h + %d); })", n,
                             suffix, n, 2 * width),
             [mode](const Numbers& x) { return kHalf.Round(x[0], mode.value_or(Rounding::kToNearestEven)); }});
      }
      ExpectExact(width > 3 ? HostLevels().back() : HostLevels().front(), expectations, kFloat,
                  CasesBetween(from, kHalf), width);
    }
  }
}

TEST(HalfStorage, AlignedFormsPadThreeElementsToFour) {
  const auto rounded = [](const Numbers& x) { return kHalf.Round(x[0]); };
  ExpectExact(HostLevels().front(),
              {{"({ ushort h[8]; vstorea_half3(x, 1, (half*)h); vload_half3(0, (half*)h + 4); })", rounded},
               {"({ ushort h[8]; vstore_half3(x, 0, (half*)h + 4); vloada_half3(1, (half*)h); })", rounded}},
              kFloat, MakeCases({kFloat}, 10), 3);
}

}  // namespace
}  // namespace heddle::builtins
