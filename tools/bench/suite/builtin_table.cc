#include "tools/bench/suite/builtin_table.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

namespace heddle::bench {
namespace {

using std::abs;

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define HOST(expression)                                  \
  [](const Operands& operands) -> Number {                \
    [[maybe_unused]] const auto& [t, x, y, z] = operands; \
    return expression;                                    \
  }
#define UNARY(name, ...) {#name, #name "(x)", HOST(std::name(x)), __VA_ARGS__}
#define BINARY(name, ...) {#name, #name "(x, y)", HOST(std::name(x, y)), __VA_ARGS__}

constexpr Number kPi = std::numbers::pi_v<Number>;
// The specification sets no bound for native_ functions, and this one for half_ functions.
constexpr Number kLowAccuracy = 8192;

Number Length(Number x, Number y, Number z) { return std::sqrt(x * x + y * y + z * z); }
Number SmoothStep(Number fraction) { return fraction * fraction * (3 - 2 * fraction); }

Number NextAfter(const NumberType& type, Number from, Number towards) {
  if (from == towards) return from;
  const Number step = std::ldexp(type.epsilon, std::ilogb(towards > from ? from : std::nextafter(from, Number{0})));
  return towards > from ? from + step : from - step;
}

const Builtin kFloatingPoint[] = {
    UNARY(fabs, 0, 0, -8),
    UNARY(floor, 0, 0, -8),
    UNARY(ceil, 0, 0, -8),
    UNARY(trunc, 0, 0, -8),
    UNARY(round, 0, 0, -8),
    UNARY(rint, 0, 0, -8),
    UNARY(logb, 0),
    UNARY(ilogb, 0),
    BINARY(fmin, 0),
    BINARY(fdim),
    BINARY(copysign, 0, 0, -8),
    {"maxmag", "maxmag(x, y)",
     HOST(abs(x) == abs(y)  ? std::max(x, y)
          : abs(x) > abs(y) ? x
                            : y),
     0, 0, -8},
    {"nextafter", "nextafter(x, y)", HOST(NextAfter(t, x, y)), 0},
    {"fract", "fract(x, &z) + z", HOST(x)},
    {"modf", "modf(x, &z) + z", HOST(x)},
    {"frexp", "frexp(x, &n) * n", HOST(std::ldexp(x, -std::ilogb(x) - 1) * (std::ilogb(x) + 1))},
    {"ldexp", "ldexp(x, (int)y)", HOST(std::ldexp(x, static_cast<int>(y))), 0},
    {"fma", "fma(x, y, z)", HOST(x * y + z)},
    {"mad", "mad(x, y, z)", HOST(x * y + z)},
    {"divide", "x / y", HOST(x / y)},
    BINARY(fmod, 0),
    BINARY(remainder, 0),
    {"remquo", "remquo(x, y, &n) + y * (n & 1)",
     HOST(std::remainder(x, y) + y * (std::lrint((x - std::remainder(x, y)) / y) & 1))},
    UNARY(sqrt),
    {"rsqrt", "rsqrt(x)", HOST(1 / std::sqrt(x))},
    UNARY(cbrt),
    BINARY(hypot),

    UNARY(exp),
    UNARY(exp2),
    {"exp10", "exp10(x)", HOST(std::pow(10, x)), 16, 0, -4, 4},
    UNARY(expm1),
    UNARY(log),
    UNARY(log2),
    UNARY(log10),
    UNARY(log1p),
    BINARY(pow, 16, 0, 0.25, 4),
    {"powr", "powr(x, y)", HOST(std::pow(x, y)), 16, 0, 0.25, 4},
    {"pown", "pown(x, (int)y)", HOST(std::pow(x, std::trunc(y))), 16, 0, 0.25, 4},
    {"rootn", "rootn(x, (int)y + 2)", HOST(std::pow(x, 1 / std::trunc(y + 2)))},

    UNARY(sin, 16, 0x1p-10),
    UNARY(cos, 16, 0x1p-10),
    UNARY(tan),
    {"sin_large", "sin(x)", HOST(std::sin(x)), 16, 0x1p-10, 1000, 60000},
    {"sincos", "sincos(x, &z) + z", HOST(std::sin(x) + std::cos(x)), 16, 1},
    {"sinpi", "sinpi(x)", HOST(std::sin(kPi * x)), 16, 0x1p-4},
    {"cospi", "cospi(x)", HOST(std::cos(kPi * x)), 16, 0x1p-4},
    {"tanpi", "tanpi(x)", HOST(std::tan(kPi * x)), 16, 0x1p-10, -0.45, 0.45},
    UNARY(asin, 16, 0x1p-10, -1, 1),
    UNARY(acos, 16, 0, -1, 1),
    UNARY(atan),
    BINARY(atan2),
    {"asinpi", "asinpi(x)", HOST(std::asin(x) / kPi), 16, 0x1p-10, -1, 1},
    {"acospi", "acospi(x)", HOST(std::acos(x) / kPi), 16, 0, -1, 1},
    {"atanpi", "atanpi(x)", HOST(std::atan(x) / kPi)},
    {"atan2pi", "atan2pi(x, y)", HOST(std::atan2(x, y) / kPi)},
    UNARY(sinh),
    UNARY(cosh),
    UNARY(tanh),
    UNARY(asinh),
    UNARY(acosh, 16, 0, 1),
    UNARY(atanh, 16, 0x1p-10, -0.99, 0.99),
    UNARY(erf),
    UNARY(erfc, 16, 0, -2, 2.5),
    UNARY(tgamma),
    UNARY(lgamma, 64, 1),

    {"clamp", "clamp(x, y, y + z)", HOST(std::clamp(x, y, y + z))},
    {"mix", "mix(x, y, z)", HOST(x + (y - x) * z), 16, 1, 0, 1},
    {"step", "step(x, y)", HOST(y >= x), 0},
    {"smoothstep", "smoothstep(-y, z, x)", HOST(SmoothStep(std::min<Number>((x + y) / (z + y), 1))), 16, 1},
    {"sign", "sign(x)", HOST((x > 0) - (x < 0)), 0, 0, -8},
    {"degrees", "degrees(x)", HOST(x * 180 / kPi)},

    {"dot", "dot((TN(4))(x, y, z, x), (TN(4))(y, z, x, x))", HOST(x * y + y * z + z * x + x * x)},
    {"cross", "cross((TN(3))(x, y, z), (TN(3))(z, x, y)).x", HOST(y * y - z * x), 16, 64},
    {"length", "length((TN(3))(x, y, z))", HOST(Length(x, y, z))},
    {"distance", "distance((TN(3))(x, y, z), (TN(3))(y, z, x))", HOST(Length(x - y, y - z, z - x))},
    {"normalize", "normalize((TN(3))(x, y, z)).x", HOST(x / Length(x, y, z))},

    {"isless", "isless(x, y)", HOST(x < y), 0},
    {"isnormal", "isnormal(floor(x))", HOST(x >= 1), 0},
    {"signbit", "signbit(x)", HOST(std::signbit(x)), 0, 0, -8},
    {"any", "any((TN(4))(x, y, z, x) > (TN(4))(y, z, 7, 6))", HOST(x > y || y > z || z > 7 || x > 6), 0},
    {"select", "select((TN(2))(x), (TN(2))(y), (TN(2))(z) > (TN(2))(x)).x", HOST(z > x ? y : x), 0},

    {"to_int_rte", "convert_int_rte(x)", HOST(std::rint(x)), 0, 0, -2000, 2000},
    {"to_uchar_sat", "convert_uchar_sat(x)", HOST(std::clamp<Number>(std::trunc(x), 0, 255)), 0, 0, -100, 400},
    {"to_long_sat_rtn", "convert_long_sat_rtn(x)", HOST(std::floor(x)), 0, 0, -2000, 2000},
};

const Builtin kSinglePrecision[] = {
    {"native_divide", "native_divide(x, y)", HOST(x / y), kLowAccuracy},
    {"native_recip", "native_recip(x)", HOST(1 / x), kLowAccuracy},
    {"native_sqrt", "native_sqrt(x)", HOST(std::sqrt(x)), kLowAccuracy},
    {"native_rsqrt", "native_rsqrt(x)", HOST(1 / std::sqrt(x)), kLowAccuracy},
    {"native_exp", "native_exp(x)", HOST(std::exp(x)), kLowAccuracy},
    {"native_log", "native_log(x)", HOST(std::log(x)), kLowAccuracy, 1},
    {"native_powr", "native_powr(x, y)", HOST(std::pow(x, y)), kLowAccuracy, 0, 0.25, 4},
    {"native_sin", "native_sin(x)", HOST(std::sin(x)), kLowAccuracy, 1},
    {"native_tan", "native_tan(x)", HOST(std::tan(x)), kLowAccuracy, 1, -1.25, 1.25},
    {"half_exp", "half_exp(x)", HOST(std::exp(x)), kLowAccuracy},
    {"half_log", "half_log(x)", HOST(std::log(x)), kLowAccuracy, 1},
    {"half_powr", "half_powr(x, y)", HOST(std::pow(x, y)), kLowAccuracy, 0, 0.25, 4},
    {"half_sin", "half_sin(x)", HOST(std::sin(x)), kLowAccuracy, 1},
    {"fast_length", "fast_length((float3)(x, y, z))", HOST(Length(x, y, z)), kLowAccuracy},
    {"fast_normalize", "fast_normalize((float3)(x, y, z)).x", HOST(x / Length(x, y, z)), kLowAccuracy},
    {"vstore_half", "(vstore_half(x, 0, (half*)&n), vload_half(0, (half*)&n))", HOST(kHalf.Convert(x)), 0},
    {"vstore_half_rtz", "(vstore_half_rtz(x, 0, (half*)&n), vload_half(0, (half*)&n))",
     HOST(std::ldexp(std::trunc(std::ldexp(x, 10 - std::ilogb(x))), std::ilogb(x) - 10)), 0},
};

using Wide = __int128;

int Width(const NumberType& type) { return 8 * type.size; }
uint64_t Bits(const NumberType& type, Number value) { return static_cast<Wide>(value) & (~0ULL >> (64 - Width(type))); }
Number Wrap(const NumberType& type, Wide value) { return type.Convert(static_cast<uint64_t>(value)); }
Number Saturate(const NumberType& type, Number value) { return std::clamp(value, type.lowest, type.highest); }

// The product of two ulongs overflows Wide, but its bits are right.
Wide Product(Number x, Number y) {
  return static_cast<unsigned __int128>(static_cast<Wide>(x)) * static_cast<unsigned __int128>(static_cast<Wide>(y));
}

Number Rotate(const NumberType& type, uint64_t bits, uint64_t count) {
  const unsigned __int128 shifted = static_cast<unsigned __int128>(bits) << count % Width(type);
  return Wrap(type, shifted | shifted >> Width(type));
}

Number Divisor(Number y) { return Bits(kUchar, y) >> 1 | 1; }

const Builtin kInteger[] = {
    {"abs", "abs(x)", HOST(Wrap(t, abs(x)))},
    {"abs_diff", "abs_diff(x, y)", HOST(Wrap(t, abs(x - y)))},
    {"min", "min(x, y)", HOST(std::min(x, y))},
    {"add_sat", "add_sat(x, y)", HOST(Saturate(t, x + y))},
    {"sub_sat", "sub_sat(x, y)", HOST(Saturate(t, x - y))},
    {"mad_sat", "mad_sat(x, (T)(y & 3), z)",
     HOST(Saturate(t, static_cast<Wide>(x) * (Bits(t, y) & 3) + static_cast<Wide>(z)))},
    {"rhadd", "rhadd(x, y)", HOST((static_cast<Wide>(x) + static_cast<Wide>(y) + 1) >> 1)},
    {"mul_hi", "mul_hi(x, y)", HOST(Wrap(t, Product(x, y) >> Width(t)))},
    {"clz", "clz((T)(x & y))", HOST(Width(t) - std::bit_width(Bits(t, x) & Bits(t, y)))},
    {"popcount", "popcount(x)", HOST(std::popcount(Bits(t, x)))},
    {"rotate", "rotate(x, y)", HOST(Rotate(t, Bits(t, x), Bits(t, y)))},
    {"bitselect", "bitselect(x, y, z)", HOST(Wrap(t, (Bits(t, x) & ~Bits(t, z)) | (Bits(t, y) & Bits(t, z))))},
    {"quotient", "x / ((uchar)y >> 1 | 1)", HOST((x - std::fmod(x, Divisor(y))) / Divisor(y))},
    {"modulo", "x % ((uchar)y >> 1 | 1)", HOST(std::fmod(x, Divisor(y)))},
    {"shuffle", "shuffle((TN(4))(x, y, z, 1), (UN(4))(z)).x",
     HOST((std::array<Number, 4>{x, y, z, 1}[Bits(t, z) & 3]))},
    {"to_char_sat", "convert_char_sat(x)", HOST(Saturate(kChar, x))},
    {"through_float", "CONVERT(_sat)(convert_float(x))", HOST(Saturate(t, kFloat.Convert(x)))},
};

const Builtin kWord[] = {
    {"mad24", "mad24(x >> 20, y >> 20, z >> 1)",
     HOST(std::floor(x / 0x1p20) * std::floor(y / 0x1p20) + std::floor(z / 2))},
    {"upsample", "upsample((ushort)x, (ushort)y)", HOST(Wrap(t, Bits(kUshort, x) << 16 | Bits(kUshort, y)))},
};

}  // namespace

std::span<const Builtin> FloatingPointBuiltins() { return kFloatingPoint; }
std::span<const Builtin> SinglePrecisionBuiltins() { return kSinglePrecision; }
std::span<const Builtin> IntegerBuiltins() { return kInteger; }
std::span<const Builtin> WordBuiltins() { return kWord; }

}  // namespace heddle::bench
