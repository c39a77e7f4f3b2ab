// Builtin functions, one call for each work-item.

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "tools/bench/session.h"
#include "tools/bench/suite/builtin_table.h"
#include "tools/bench/suite/suite.h"

namespace heddle::bench {
namespace {

// Operands repeat after this many: too many for a branch predictor to learn, and few enough to check quickly.
constexpr size_t kPeriod = 16384;

constexpr char kSource[] = R"(
    #define T $0
    #define TN(n) $0##n
    #define UN(n) $1##n
    #define CONVERT(suffix) convert_$0##suffix
    kernel void apply(global const T* xs, global const T* ys, global const T* zs, global T* out) {
      T x = xs[get_global_id(0)], y = ys[get_global_id(0)], z = zs[get_global_id(0)];
      int n;
      out[get_global_id(0)] = $2;
    })";

Workload Apply(Session& session, const Builtin& builtin, const NumberType& type, size_t items) {
  const size_t count = std::min(items, kPeriod);
  const auto operand = [&](uint32_t seed) {
    return type.is_integer ? type.Random(count, type.lowest, type.highest, seed)
                           : type.Random(count, builtin.low, builtin.high, seed);
  };
  const std::string x = operand(1);
  const std::string y = operand(2);
  const std::string z = operand(3);
  std::vector<Number> wanted(count);
  for (size_t i = 0; i < count; ++i) {
    wanted[i] = type.Convert(builtin.reference({type, type.Load(x, i), type.Load(y, i), type.Load(z, i)}));
  }

  const std::string unsigned_type = absl::StrCat(type.lowest < 0 ? "u" : "", type.name);
  const cl::Kernel kernel =
      session.Build(absl::Substitute(kSource, type.name, unsigned_type, builtin.expression), RequirementFor(type));
  const auto upload = [&](const std::string& values) { return session.Upload(Repeat(values, items * type.size)); };
  const cl::Buffer out = session.Allocate(items * type.size);
  return {.work = {.items = items},
          .enqueue = session.Bind(kernel, items, {}, upload(x), upload(y), upload(z), out),
          .check = [&, out, wanted] {
            session.ExpectNumbers(type, session.Download(out), wanted, builtin.error * type.epsilon, builtin.floor);
          }};
}

}  // namespace

void AddBuiltinBenchmarks(std::vector<Benchmark>& benchmarks) {
  const auto add = [&](std::span<const Builtin> table, const NumberType& type) {
    const std::string folder = &type == &kFloat || &type == &kUint ? "" : absl::StrCat(type.name, "/");
    for (const Builtin& builtin : table) {
      for (const size_t items : kItemCounts) {
        benchmarks.push_back({absl::StrCat("builtin/", folder, builtin.name, "/", items),
                              [&builtin, &type, items](Session& s) { return Apply(s, builtin, type, items); }});
      }
    }
  };
  add(FloatingPointBuiltins(), kFloat);
  add(SinglePrecisionBuiltins(), kFloat);
  add(IntegerBuiltins(), kUint);
  add(WordBuiltins(), kUint);
  for (const NumberType* type : {&kDouble, &kHalf}) add(FloatingPointBuiltins(), *type);
  for (const NumberType* type : {&kUchar, &kShort, &kInt, &kLong}) add(IntegerBuiltins(), *type);
}

}  // namespace heddle::bench
