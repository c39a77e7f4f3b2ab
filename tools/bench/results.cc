#include "tools/bench/results.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "absl/strings/str_format.h"

namespace heddle::bench {
namespace {

std::pair<uint64_t, const char*> MainFigure(const Work& work) {
  if (work.operations != 0) return {work.operations, "op/s"};
  return work.bytes != 0 ? std::pair(work.bytes, "B/s") : std::pair(work.items, "item/s");
}

}  // namespace

std::optional<double> Row::Ratio() const {
  std::optional<double> ratio;
  for (const Measurement& other : std::span(measurements).subspan(1)) {
    if (!measurements.front().is_timed() || !other.is_timed()) continue;
    ratio = std::min(ratio.value_or(HUGE_VAL), other.seconds / measurements.front().seconds);
  }
  return ratio;
}

std::optional<double> Results::GeometricMean() const {
  double logarithms = 0;
  int count = 0;
  for (const Row& row : rows) {
    if (row.is_users) return std::nullopt;
    logarithms += std::log(row.Ratio().value_or(1));
    count += row.Ratio().has_value();
  }
  return count == 0 ? std::nullopt : std::optional(std::exp(logarithms / count));
}

const Row* Results::Fastest(size_t device) const {
  const Row* fastest = nullptr;
  for (const Row& row : rows) {
    if (!row.is_users || !row.measurements[device].is_timed()) continue;
    if (fastest == nullptr || row.measurements[device].seconds < fastest->measurements[device].seconds) fastest = &row;
  }
  return fastest;
}

std::string FormatQuantity(double value, const char* unit) {
  constexpr const char* kPrefixes[] = {"n", "µ", "m", "", "k", "M", "G", "T"};
  size_t prefix = 0;
  value *= 1e9;
  for (; value >= 999.5 && prefix + 1 < std::size(kPrefixes); ++prefix) value /= 1000;
  return absl::StrFormat("%.*f %s%s", value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2, value, kPrefixes[prefix], unit);
}

std::string FormatTime(double seconds) { return FormatQuantity(seconds, "s"); }

double RateOf(const Measurement& measurement) { return MainFigure(measurement.work).first / measurement.seconds; }

std::string FormatRate(const Measurement& measurement) {
  return FormatQuantity(RateOf(measurement), MainFigure(measurement.work).second);
}

}  // namespace heddle::bench
