#include "tools/bench/run/compare_outputs.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "tools/bench/numbers.h"

namespace heddle::bench {
namespace {

std::optional<std::string> FindDifference(const Output& output, const Output& reference, Number tolerance) {
  if (output.bytes == reference.bytes) return std::nullopt;
  const NumberType& type = *FindValueType(reference.number_type)->number;
  const size_t count = reference.bytes.size() / type.size;
  Number mean = 0;
  for (size_t i = 0; i < count; ++i) {
    if (const Number value = type.Load(reference.bytes, i); std::isfinite(value)) mean += std::abs(value) / count;
  }
  // Half has fewer digits than the default tolerance.
  if (tolerance > 0) tolerance = std::max(tolerance, 2 * type.epsilon);
  for (size_t i = 0; i < count; ++i) {
    const Number value = type.Load(output.bytes, i);
    const Number wanted = type.Load(reference.bytes, i);
    const bool is_close = std::isfinite(wanted) &&
                          std::abs(value - wanted) <= tolerance * (type.is_integer ? 1 : std::abs(wanted) + mean);
    if (is_close || value == wanted || (std::isnan(value) && std::isnan(wanted))) continue;
    return absl::StrFormat("%s %d of argument %d is %.*g, not %.*g", type.name, i, output.argument,
                           type.is_integer ? 20 : 9, value, type.is_integer ? 20 : 9, wanted);
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> FindDifference(std::span<const Output> outputs, std::span<const Output> reference,
                                          double tolerance) {
  if (!std::ranges::equal(outputs, reference, {}, &Output::argument, &Output::argument)) {
    return "other arguments were written to";
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (auto difference = FindDifference(outputs[i], reference[i], tolerance)) return difference;
  }
  return std::nullopt;
}

}  // namespace heddle::bench
