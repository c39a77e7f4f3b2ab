// Memory bandwidth and arithmetic peaks, as kernels see them.

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "tools/bench/session.h"

namespace heddle::bench {
namespace {

// Small enough for every float to be exact, and to stay so when sixteen are added.
std::vector<float> Ramp(size_t count) {
  std::vector<float> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = static_cast<float>(i % 4093);
  return values;
}

std::string FloatType(size_t lanes) { return lanes == 1 ? "float" : absl::StrCat("float", lanes); }

void CopyBandwidth(Session& session, benchmark::State& state, size_t lanes, size_t bytes) {
  const std::vector<float> input = Ramp(bytes / sizeof(float));
  const cl::Buffer in = session.Upload(input);
  const cl::Buffer out = session.Upload(std::vector<float>(input.size()));
  cl::Kernel kernel = session.Build(absl::Substitute(R"(
      kernel void copy(global const $0* in, global $0* out) { out[get_global_id(0)] = in[get_global_id(0)]; })",
                                                     FloatType(lanes)));
  session.SetArguments(kernel, in, out);
  session.Time(state, [&] { session.Launch(kernel, input.size() / lanes); });
  session.Expect(session.Download<float>(out, input.size()) == input, "the copy differs from its source");
  state.SetBytesProcessed(state.iterations() * 2 * bytes);
}

void ReadBandwidth(Session& session, benchmark::State& state, size_t lanes, size_t bytes) {
  constexpr size_t kReads = 16;
  const std::vector<float> input = Ramp(bytes / sizeof(float));
  std::vector<float> sums(input.size() / kReads);
  const cl::Buffer in = session.Upload(input);
  const cl::Buffer out = session.Upload(sums);
  cl::Kernel kernel = session.Build(absl::Substitute(R"(
      kernel void sum(global const $0* in, global $0* out) {
        $0 sum = 0;
        for (int i = 0; i < $1; ++i) sum += in[i * get_global_size(0) + get_global_id(0)];
        out[get_global_id(0)] = sum;
      })",
                                                     FloatType(lanes), kReads));
  session.SetArguments(kernel, in, out);
  session.Time(state, [&] { session.Launch(kernel, sums.size() / lanes); });
  for (size_t i = 0; i < input.size(); ++i) sums[i % sums.size()] += input[i];
  session.Expect(session.Download<float>(out, sums.size()) == sums, "the sums are wrong");
  state.SetBytesProcessed(state.iterations() * bytes);
}

// Each work-item runs independent chains of multiplies and adds.
template <typename T>
void ArithmeticPeak(Session& session, benchmark::State& state, const char* type, T factor) {
  constexpr int kSteps = 256;
  constexpr int kChains = 4;
  const size_t items = size_t{32768} * session.device().getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
  const cl::Buffer out = session.Upload(std::vector<T>(items));
  cl::Kernel kernel = session.Build(absl::Substitute(R"(
      kernel void chains(global $0* out, global const $0* factor) {
        const $0 f = *factor, seed = get_global_id(0) % 256;
        $0 a = seed, b = seed + 1, c = seed + 2, d = seed + 3;
        for (int i = 0; i < $1; ++i) {
          a = a * f + seed; b = b * f + seed; c = c * f + seed; d = d * f + seed;
        }
        out[get_global_id(0)] = a + b + c + d;
      })",
                                                     type, kSteps));
  const cl::Buffer factor_buffer = session.Upload(std::vector<T>{factor});
  session.SetArguments(kernel, out, factor_buffer);
  session.Time(state, [&] { session.Launch(kernel, items); });

  std::vector<T> expected(256);
  for (int seed = 0; seed < 256; ++seed) {
    for (int chain = 0; chain < kChains; ++chain) {
      T value = seed + chain;
      for (int i = 0; i < kSteps; ++i) value = value * factor + static_cast<T>(seed);
      expected[seed] += value;
    }
  }
  const std::vector<T> results = session.Download<T>(out, items);
  const double tolerance = std::is_integral_v<T> ? 0 : 1e-4;  // The device may fuse what the host rounds twice.
  for (size_t i = 0; i < items && session.ok(); ++i) {
    const double wanted = expected[i % 256];
    if (!(std::abs(results[i] - wanted) <= tolerance * wanted)) session.Expect(false, "a chain's result is wrong");
  }
  state.counters["ops"] = {2.0 * kSteps * kChains * items, benchmark::Counter::kIsIterationInvariantRate};
}

}  // namespace

void AddKernelBenchmarks(const cl::Device& device, std::vector<Benchmark>& benchmarks) {
  for (const auto& [name, run] : {std::pair("read", &ReadBandwidth), std::pair("copy", &CopyBandwidth)}) {
    for (const size_t lanes : {1, 4, 16}) {
      for (const size_t mebibytes : {1, 128}) {
        benchmarks.push_back({absl::StrCat("bandwidth/", name, "/", FloatType(lanes), "/", mebibytes, "MiB"),
                              [=](Session& s, benchmark::State& state) { run(s, state, lanes, mebibytes << 20); }});
      }
    }
  }
  const auto add_peak = [&](const char* type, auto factor) {
    benchmarks.push_back({absl::StrCat("peak/", type),
                          [=](Session& s, benchmark::State& state) { ArithmeticPeak(s, state, type, factor); }});
  };
  add_peak("float", 0.99F);
  if (device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0) add_peak("double", 0.99);
  add_peak("uint", uint32_t{2654435761});
}

}  // namespace heddle::bench
