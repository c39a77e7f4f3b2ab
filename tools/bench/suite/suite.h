// The benchmarks that heddle-bench brings with it. Each checks its own results.
#pragma once

#include <vector>

#include "tools/bench/benchmark.h"

namespace heddle::bench {

// The two that give a roofline its roof.
inline constexpr char kPeakArithmetic[] = "peak/float";
inline constexpr char kPeakBandwidth[] = "bandwidth/read/float/128MiB";

// One size shows the cost of a launch, and the other the cost of the work.
inline constexpr size_t kItemCounts[] = {4096, 1048576};

void AddKernelBenchmarks(std::vector<Benchmark>& benchmarks);
void AddBuiltinBenchmarks(std::vector<Benchmark>& benchmarks);
void AddGroupBenchmarks(std::vector<Benchmark>& benchmarks);
void AddImageBenchmarks(std::vector<Benchmark>& benchmarks);
void AddTransferBenchmarks(std::vector<Benchmark>& benchmarks);
void AddHostCallBenchmarks(std::vector<Benchmark>& benchmarks);

inline std::vector<Benchmark> StandardSuite() {
  std::vector<Benchmark> benchmarks;
  for (const auto add : {AddKernelBenchmarks, AddBuiltinBenchmarks, AddGroupBenchmarks, AddImageBenchmarks,
                         AddTransferBenchmarks, AddHostCallBenchmarks}) {
    add(benchmarks);
  }
  return benchmarks;
}

}  // namespace heddle::bench
