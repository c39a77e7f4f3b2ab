// Builtin functions, one call for each work-item.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <random>
#include <type_traits>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "tools/bench/session.h"

namespace heddle::bench {
namespace {

template <typename T>
struct Builtin {
  using Exact = std::conditional_t<std::is_integral_v<T>, T, double>;

  const char* name;
  const char* expression;  // Of x and y.
  Exact (*reference)(Exact x, Exact y);
};

constexpr Builtin<float> kFloatBuiltins[] = {
    {"floor", "floor(x)", [](double x, double) { return std::floor(x); }},
    {"round", "round(x)", [](double x, double) { return std::round(x); }},
    {"divide", "x / y", [](double x, double y) { return x / y; }},
    {"fmod", "fmod(x, y)", [](double x, double y) { return std::fmod(x, y); }},
    {"sqrt", "sqrt(x)", [](double x, double) { return std::sqrt(x); }},
    {"rsqrt", "rsqrt(x)", [](double x, double) { return 1 / std::sqrt(x); }},
    {"exp", "exp(x)", [](double x, double) { return std::exp(x); }},
    {"log", "log(x)", [](double x, double) { return std::log(x); }},
    {"pow", "pow(x, y)", [](double x, double y) { return std::pow(x, y); }},
    {"sin", "sin(x)", [](double x, double) { return std::sin(x); }},
    {"cos", "cos(x)", [](double x, double) { return std::cos(x); }},
    {"tanh", "tanh(x)", [](double x, double) { return std::tanh(x); }},
    {"atan2", "atan2(x, y)", [](double x, double y) { return std::atan2(x, y); }},
    {"erf", "erf(x)", [](double x, double) { return std::erf(x); }},
    {"hypot", "hypot(x, y)", [](double x, double y) { return std::hypot(x, y); }},
};

constexpr Builtin<uint32_t> kIntegerBuiltins[] = {
    {"clz", "clz(x >> y % 32)", [](uint32_t x, uint32_t y) -> uint32_t { return std::countl_zero(x >> y % 32); }},
    {"popcount", "popcount(x)", [](uint32_t x, uint32_t) -> uint32_t { return std::popcount(x); }},
    {"rotate", "rotate(x, y)", [](uint32_t x, uint32_t y) { return std::rotl(x, static_cast<int>(y % 32)); }},
    {"mul_hi", "mul_hi(x, y)", [](uint32_t x, uint32_t y) -> uint32_t { return uint64_t{x} * y >> 32; }},
    {"add_sat", "add_sat(x, y)", [](uint32_t x, uint32_t y) { return x + std::min(y, ~x); }},
    {"remainder", "x % (y >> 16 | 1)", [](uint32_t x, uint32_t y) { return x % (y >> 16 | 1); }},
};

template <typename T>
std::vector<T> RandomOperands(size_t count, uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<T> values(count);
  if constexpr (std::is_integral_v<T>) {
    std::ranges::generate(values, random);
  } else {
    std::ranges::generate(values, [&] { return std::uniform_real_distribution<T>(0.01, 8)(random); });
  }
  return values;
}

template <typename T>
void TimeBuiltin(Session& session, benchmark::State& state, const Builtin<T>& builtin, size_t items) {
  const std::vector<T> x = RandomOperands<T>(items, 1);
  const std::vector<T> y = RandomOperands<T>(items, 2);
  const cl::Buffer xs = session.Upload(x);
  const cl::Buffer ys = session.Upload(y);
  const cl::Buffer out = session.Upload(std::vector<T>(items));
  cl::Kernel kernel = session.Build(absl::Substitute(R"(
      kernel void apply(global const $0* xs, global const $0* ys, global $0* out) {
        const $0 x = xs[get_global_id(0)], y = ys[get_global_id(0)];
        out[get_global_id(0)] = $1;
      })",
                                                     std::is_integral_v<T> ? "uint" : "float", builtin.expression));
  session.SetArguments(kernel, xs, ys, out);
  session.Time(state, [&] { session.Launch(kernel, items); });

  // The loosest bound that the specification sets for any of these is 16 ulp.
  const double tolerance = std::is_integral_v<T> ? 0 : 16 * 0x1p-23;
  const std::vector<T> results = session.Download<T>(out, items);
  for (size_t i = 0; i < items && session.ok(); ++i) {
    const double wanted = builtin.reference(x[i], y[i]);
    if (std::abs(results[i] - wanted) <= tolerance * std::abs(wanted)) continue;
    session.Expect(false, absl::StrCat("for x = ", x[i], " and y = ", y[i], " it gave ", results[i], ", not ", wanted));
  }
  state.SetItemsProcessed(state.iterations() * items);
}

}  // namespace

void AddBuiltinBenchmarks(std::vector<Benchmark>& benchmarks) {
  const auto add_all = [&](const auto& table) {
    for (const auto& builtin : table) {
      for (const size_t items : {4096, 1048576}) {
        benchmarks.push_back({absl::StrCat("builtin/", builtin.name, "/", items),
                              [=](Session& s, benchmark::State& state) { TimeBuiltin(s, state, builtin, items); }});
      }
    }
  };
  add_all(kFloatBuiltins);
  add_all(kIntegerBuiltins);
}

}  // namespace heddle::bench
