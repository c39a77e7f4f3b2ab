// Memory bandwidth and arithmetic peaks, as kernels see them, and the range between the two.

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "tools/bench/session.h"
#include "tools/bench/suite/suite.h"

namespace heddle::bench {
namespace {

// Small enough for every float to be exact, and to stay so when sixteen are added.
std::vector<Number> Ramp() {
  std::vector<Number> values(4093);
  for (size_t i = 0; i < values.size(); ++i) values[i] = i;
  return values;
}

Workload CopyBandwidth(Session& session, ValueType type, size_t bytes) {
  const cl::Buffer in = session.Upload(Repeat(kFloat.Pack(Ramp()), bytes));
  const cl::Buffer out = session.Allocate(bytes);
  const cl::Kernel kernel = session.Build(absl::Substitute(R"(
      kernel void copy(global const $0* in, global $0* out) { out[get_global_id(0)] = in[get_global_id(0)]; })",
                                                           type.name()));
  return {.work = {.bytes = 2 * bytes},
          .enqueue = session.Bind(kernel, bytes / type.size(), {}, in, out),
          .check = [&session, out] { session.ExpectNumbers(kFloat, session.Download(out), Ramp()); }};
}

Workload ReadBandwidth(Session& session, ValueType type, size_t bytes) {
  constexpr size_t kReads = 16;
  const std::vector<Number> ramp = Ramp();
  const cl::Buffer in = session.Upload(Repeat(kFloat.Pack(ramp), bytes));
  const cl::Buffer out = session.Allocate(bytes / kReads);
  const cl::Kernel kernel = session.Build(absl::Substitute(R"(
      kernel void sum(global const $0* in, global $0* out) {
        $0 sum = 0;
        for (int i = 0; i < $1; ++i) sum += in[i * get_global_size(0) + get_global_id(0)];
        out[get_global_id(0)] = sum;
      })",
                                                           type.name(), kReads));
  std::vector<Number> sums(ramp.size());
  for (size_t i = 0; i < sums.size(); ++i) {
    for (size_t read = 0; read < kReads; ++read)
      sums[i] += ramp[(read * bytes / kReads / kFloat.size + i) % ramp.size()];
  }
  return {.work = {.bytes = bytes},
          .enqueue = session.Bind(kernel, bytes / kReads / type.size(), {}, in, out),
          .check = [&session, out, sums] { session.ExpectNumbers(kFloat, session.Download(out), sums); }};
}

constexpr size_t kChains = 4;

// Each work-item replaces a value by the sum of independent chains of multiplies and adds.
Workload MultiplyAdd(Session& session, const NumberType& type, size_t steps, size_t items) {
  const Number factor = type.is_integer ? 2654435761 : 0.5;
  std::vector<Number> seeds(256);
  std::vector<Number> sums(seeds.size());
  for (size_t i = 0; i < seeds.size(); ++i) {
    seeds[i] = i;
    for (size_t chain = 0; chain < kChains; ++chain) {
      Number value = i + chain;
      for (size_t step = 0; step < steps; ++step) value = type.Convert(value * factor + i);
      sums[i] = type.Convert(sums[i] + value);
    }
  }
  const cl::Buffer in = session.Upload(Repeat(type.Pack(seeds), items * type.size));
  const cl::Buffer out = session.Allocate(items * type.size);
  const cl::Kernel kernel = session.Build(absl::Substitute(R"(
      kernel void chains(global const $0* in, global $0* out, global const $0* factor) {
        const $0 f = *factor, seed = in[get_global_id(0)];
        $0 a = seed, b = seed + 1, c = seed + 2, d = seed + 3;
        for (int i = 0; i < $1; ++i) {
          a = a * f + seed; b = b * f + seed; c = c * f + seed; d = d * f + seed;
        }
        out[get_global_id(0)] = a + b + c + d;
      })",
                                                           type.name, steps),
                                          RequirementFor(type));
  return {.work = {.bytes = 2 * items * type.size, .operations = 2 * steps * kChains * items},
          .enqueue = session.Bind(kernel, items, {}, in, out, session.Upload(type.Pack({factor}))),
          .check = [&, out, sums] { session.ExpectNumbers(type, session.Download(out), sums, 4 * type.epsilon); }};
}

Workload ArithmeticPeak(Session& session, const NumberType& type) {
  Workload workload =
      MultiplyAdd(session, type, 256, size_t{32768} * session.device().getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());
  workload.work.bytes = 0;
  return workload;
}

}  // namespace

void AddKernelBenchmarks(std::vector<Benchmark>& benchmarks) {
  for (const auto& [name, prepare] : {std::pair("read", &ReadBandwidth), std::pair("copy", &CopyBandwidth)}) {
    for (const ValueType type : {ValueType{&kFloat, 1}, {&kFloat, 4}, {&kFloat, 16}}) {
      for (const size_t mebibytes : {1, 128}) {
        benchmarks.push_back({absl::StrCat("bandwidth/", name, "/", type.name(), "/", mebibytes, "MiB"),
                              [=](Session& session) { return prepare(session, type, mebibytes << 20); }});
      }
    }
  }
  for (const NumberType* type : {&kFloat, &kDouble, &kHalf, &kUint}) {
    benchmarks.push_back(
        {absl::StrCat("peak/", type->name), [=](Session& session) { return ArithmeticPeak(session, *type); }});
  }
  // With floats, a step is one operation for each byte.
  for (const size_t steps : {1, 4, 16, 64}) {
    benchmarks.push_back({absl::StrCat("intensity/", steps),
                          [=](Session& session) { return MultiplyAdd(session, kFloat, steps, 16 << 20); }});
  }
}

}  // namespace heddle::bench
