#include "isa_backend/gen/isa/immediate_text.h"

#include <bit>
#include <charconv>
#include <cmath>

#include "absl/strings/str_format.h"

namespace heddle::gen {
namespace {

int BitsOf(Type type) { return IsPackedVector(type) ? 32 : static_cast<int>(SizeOf(type)) * 8; }
uint64_t LowBits(int count) { return ~uint64_t{0} >> (64 - count); }

struct FloatFormat {
  explicit FloatFormat(Type type)
      : fraction_bits(type == Type::kHF  ? 10
                      : type == Type::kF ? 23
                                         : 52),
        sign(uint64_t{1} << (BitsOf(type) - 1)),
        infinity((sign - 1) & ~LowBits(fraction_bits)),
        quiet(uint64_t{1} << (fraction_bits - 1)),
        least_exponent(1 - static_cast<int>(infinity >> (fraction_bits + 1)) - fraction_bits) {}

  // Of a finite number without its sign.
  double ValueOf(uint64_t magnitude) const {
    const int steps = std::max(static_cast<int>(magnitude >> fraction_bits) - 1, 0);
    return std::ldexp(static_cast<double>(magnitude - (static_cast<uint64_t>(steps) << fraction_bits)),
                      least_exponent + steps);
  }

  // The nearest magnitude, ties to even.
  uint64_t Round(double value) const {
    if (value == 0) return 0;
    const int steps = std::max(std::ilogb(value) - fraction_bits - least_exponent, 0);
    const auto significand = static_cast<uint64_t>(std::nearbyint(std::ldexp(value, -least_exponent - steps)));
    return (static_cast<uint64_t>(steps) << fraction_bits) + significand;
  }

  int fraction_bits;
  uint64_t sign;
  uint64_t infinity;
  uint64_t quiet;
  int least_exponent;  // Of the smallest denormal.
};

template <typename T, typename... Base>
std::optional<T> ParseWhole(std::string_view text, Base... base) {
  T value;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base...);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

bool IsHexadecimal(std::string_view text) { return text.starts_with("0x") || text.starts_with("0X"); }

std::optional<uint64_t> ParseUnsigned(std::string_view text) {
  return IsHexadecimal(text) ? ParseWhole<uint64_t>(text.substr(2), 16) : ParseWhole<uint64_t>(text);
}

// Decimal where six or seven digits are enough. For a half they must give its exact value as a float.
std::optional<std::string> ShortDecimal(Type type, double value) {
  for (const std::string& text : {absl::StrFormat("%g", value), absl::StrFormat("%e", value)}) {
    const double parsed = ParseWhole<double>(text).value_or(-1);
    if (type == Type::kDF ? parsed != value : static_cast<float>(parsed) != value) continue;
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
  }
  return std::nullopt;
}

std::string PrintFloat(Type type, uint64_t bits) {
  const FloatFormat format(type);
  const std::string sign = bits & format.sign ? "-" : "";
  const uint64_t magnitude = bits & ~format.sign;
  if (magnitude == format.infinity) return sign + "inf";
  if (magnitude > format.infinity) {
    return absl::StrFormat("%s%cnan(0x%X)", sign, bits & format.quiet ? 'q' : 's', bits & (format.quiet - 1));
  }
  const std::optional<std::string> decimal = ShortDecimal(type, format.ValueOf(magnitude));
  return decimal ? sign + *decimal : absl::StrFormat("0x%X", bits);
}

std::optional<uint64_t> ParseMagnitude(const FloatFormat& format, std::string_view text) {
  if (text == "inf") return format.infinity;
  if ((text.starts_with("qnan(") || text.starts_with("snan(")) && text.ends_with(')')) {
    const std::optional<uint64_t> payload = ParseUnsigned(text.substr(5, text.size() - 6));
    if (!payload || *payload >= format.quiet || (text[0] == 's' && *payload == 0)) return std::nullopt;
    return format.infinity | (text[0] == 'q' ? format.quiet : 0) | *payload;
  }
  const std::optional<double> value = ParseWhole<double>(text);
  if (!value || !std::isfinite(*value) || std::signbit(*value)) return std::nullopt;
  const uint64_t magnitude = format.Round(*value);
  return magnitude < format.infinity ? std::optional(magnitude) : std::nullopt;
}

}  // namespace

std::string PrintImmediate(Type type, uint64_t bits) {
  if (IsPackedVector(type) || !(IsFloat(type) || IsSignedInteger(type))) return absl::StrFormat("0x%X", bits);
  if (IsFloat(type)) return PrintFloat(type, bits);
  const int unused = 64 - BitsOf(type);
  return std::to_string(static_cast<int64_t>(bits << unused) >> unused);
}

std::optional<uint64_t> ParseImmediate(Type type, std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  if (IsFloat(type) && !IsPackedVector(type) && !IsHexadecimal(text)) {
    const FloatFormat format(type);
    const std::optional<uint64_t> magnitude = ParseMagnitude(format, text);
    return magnitude && negative ? *magnitude | format.sign : magnitude;
  }
  const std::optional<uint64_t> value = ParseUnsigned(text);
  const uint64_t mask = LowBits(BitsOf(type));
  if (!value || *value > (negative ? mask / 2 + 1 : mask) || (negative && IsFloat(type))) return std::nullopt;
  return (negative ? -*value : *value) & mask;
}

}  // namespace heddle::gen
