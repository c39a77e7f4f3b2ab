#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/bench/user/user_kernel.h"

namespace heddle::bench {

struct BenchRequest {
  enum class Action { kRun, kHelp, kVersion, kListDevices };

  Action action = Action::kRun;
  std::vector<std::string> devices;
  std::vector<std::string> drivers;
  std::string json_path;
  std::string html_path;
  UserKernel kernel;  // Without a path, the standard suite runs.
  double tolerance = 1e-4;
  std::vector<std::string> library_options;  // Google Benchmark's.
};

extern const char kBenchUsage[];

// Takes the arguments after the program's name.
absl::StatusOr<BenchRequest> ParseCommandLine(std::span<const std::string> arguments);

}  // namespace heddle::bench
