// Benchmarks of a kernel in the user's own file.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/bench/benchmark.h"
#include "tools/bench/user/kernel_argument.h"

namespace heddle::bench {

struct UserKernel {
  std::string path;
  std::string name;  // May be empty if the file has one kernel.
  std::string build_options;
  Extent global_size;
  std::vector<Extent> local_sizes;  // With none, the driver chooses.
  bool sweeps = false;              // Over the likely local sizes, as far as the device and the kernel allow them.
  std::vector<ArgumentSpec> arguments;
  double operations_per_item = 0;
  double bytes_per_item = 0;  // If zero, each buffer and image counts once.
};

// One for each local size.
absl::StatusOr<std::vector<Benchmark>> UserKernelBenchmarks(const UserKernel& kernel);

}  // namespace heddle::bench
