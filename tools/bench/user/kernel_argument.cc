#include "tools/bench/user/kernel_argument.h"

#include <cmath>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "platform/base/status_macros.h"
#include "platform/os/files.h"

namespace heddle::bench {
namespace {

using Kind = ArgumentSpec::Kind;
using Fill = ArgumentSpec::Fill;

constexpr size_t kMaxVolume = size_t{1} << 40;

absl::StatusOr<Number> ParseNumber(const std::string& text, const NumberType& type) {
  char* end = nullptr;
  const Number value = std::strtold(text.c_str(), &end);
  const bool is_in_range = value >= type.lowest && value <= type.highest;
  const bool fits = type.is_integer ? is_in_range && value == std::trunc(value) : is_in_range || !std::isfinite(value);
  if (!text.empty() && *end == 0 && fits) return value;
  return absl::InvalidArgumentError(absl::StrFormat("'%s' is not a value of type %s", text, type.name));
}

absl::StatusOr<std::string> ParseBytes(const std::string& text, const ValueType& type) {
  if (text.starts_with('@')) return os::ReadFile(text.substr(1));
  std::vector<Number> values;
  for (const std::string& word : std::vector<std::string>(absl::StrSplit(text, ','))) {
    ASSIGN_OR_RETURN(values.emplace_back(), ParseNumber(word, *type.number));
  }
  if (values.size() == 1 || values.size() == type.lanes) values.resize(type.stored_lanes(), Number{values.back()});
  return type.number->Pack(values);
}

absl::Status ParseFill(const std::string& text, ArgumentSpec& spec) {
  const NumberType& number = *spec.type.number;
  if (text == "index") {
    spec.fill = Fill::kIndex;
  } else if (const size_t dots = text.find(".."); dots != std::string::npos && !text.starts_with('@')) {
    spec.fill = Fill::kRandom;
    ASSIGN_OR_RETURN(spec.low, ParseNumber(text.substr(0, dots), number));
    ASSIGN_OR_RETURN(spec.high, ParseNumber(text.substr(dots + 2), number));
    if (!(spec.low <= spec.high)) return absl::InvalidArgumentError("the range is empty");
  } else {
    ASSIGN_OR_RETURN(spec.pattern, ParseBytes(text, spec.type));
  }
  return absl::OkStatus();
}

const char* DefaultFill(const NumberType& number) {
  return !number.is_integer ? "0..1" : number.lowest < 0 ? "0..127" : "0..255";
}

absl::Status ParseMemory(const std::string& count, const std::optional<std::string>& fill, ArgumentSpec& spec) {
  if (spec.kind == Kind::kLocal && fill) return absl::InvalidArgumentError("local memory has no initial contents");
  if (spec.kind == Kind::kLocal && count == "group") return absl::OkStatus();
  RETURN_IF_ERROR(ParseFill(fill.value_or(DefaultFill(*spec.type.number)), spec));
  const bool is_file = fill && fill->starts_with('@');
  if (count.empty() && is_file) {
    spec.extent = {std::max<size_t>(1, spec.pattern.size() / spec.type.size())};
  } else {
    ASSIGN_OR_RETURN(spec.extent, ParseExtent(count));
  }
  if (is_file && spec.pattern.size() != spec.bytes()) {
    return absl::InvalidArgumentError(
        absl::StrFormat("the file has %d bytes, where %d are needed", spec.pattern.size(), spec.bytes()));
  }
  if (spec.kind == Kind::kImage &&
      (spec.extent.size() < 2 || spec.type.lanes == 3 || spec.type.lanes > 4 || spec.type.number->size == 8)) {
    return absl::InvalidArgumentError("an image has two or three sides, and 1, 2 or 4 channels of at most 32 bits");
  }
  return absl::OkStatus();
}

absl::Status Parse(ArgumentSpec& spec) {
  const size_t equals = spec.text.find('=');
  absl::string_view head = absl::string_view(spec.text).substr(0, equals);
  const auto tail = equals == std::string::npos ? std::nullopt : std::optional(spec.text.substr(equals + 1));
  if (head == "sampler") {
    spec.kind = Kind::kSampler;
    spec.is_linear = tail == "linear";
    return spec.is_linear || tail == "nearest" ? absl::OkStatus()
                                               : absl::InvalidArgumentError("a sampler is nearest or linear");
  }
  spec.kind = absl::ConsumePrefix(&head, "local:")   ? Kind::kLocal
              : absl::ConsumePrefix(&head, "image:") ? Kind::kImage
              : absl::EndsWith(head, "]")            ? Kind::kBuffer
                                                     : Kind::kValue;
  const bool has_count = absl::ConsumeSuffix(&head, "]");
  const std::pair<std::string, std::string> name_and_count = absl::StrSplit(head, absl::MaxSplits('[', 1));
  const std::optional<ValueType> type = FindValueType(name_and_count.first);
  if (!type || !(spec.kind == Kind::kValue ? tail.has_value() : has_count)) {
    return absl::InvalidArgumentError("expected a value such as int=3 or a buffer such as float4[1024]");
  }
  spec.type = *type;
  if (spec.kind != Kind::kValue) return ParseMemory(name_and_count.second, tail, spec);
  ASSIGN_OR_RETURN(spec.pattern, ParseBytes(*tail, spec.type));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Extent> ParseExtent(std::string_view text) {
  Extent extent;
  for (absl::string_view side : absl::StrSplit(absl::string_view(text.data(), text.size()), 'x')) {
    const size_t unit = absl::ConsumeSuffix(&side, "K") ? 1 << 10 : absl::ConsumeSuffix(&side, "M") ? 1 << 20 : 1;
    size_t count = 0;
    if (!absl::SimpleAtoi(side, &count) || count == 0 || count > kMaxVolume / unit / Volume(extent) ||
        extent.size() == 3) {
      return absl::InvalidArgumentError(
          absl::StrFormat("'%s' is not a size such as 1000, 4M or 512x512, from 1 to 2^40 in all", text));
    }
    extent.push_back(count * unit);
  }
  return extent;
}

size_t Volume(const Extent& extent) { return std::reduce(extent.begin(), extent.end(), size_t{1}, std::multiplies()); }

std::string ArgumentSpec::Contents(uint32_t seed) const {
  const NumberType& number = *type.number;
  const size_t count = bytes() / number.size;
  if (fill == Fill::kPattern) return Repeat(pattern, bytes());
  if (fill == Fill::kRandom) return number.Random(count, low, high, seed);
  std::string indices(bytes(), 0);
  for (size_t i = 0; i < count; ++i) number.store(i, &indices[i * number.size]);
  return indices;
}

absl::StatusOr<ArgumentSpec> ParseArgument(std::string_view text) {
  ArgumentSpec spec = {.text = std::string(text)};
  const absl::Status status = Parse(spec);
  if (status.ok()) return spec;
  return absl::InvalidArgumentError(absl::StrFormat("argument '%s': %s", text, status.message()));
}

}  // namespace heddle::bench
