// Runs benchmarks on devices in turn, so that each meets the same conditions. Google Benchmark decides how often.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "tools/bench/results.h"
#include "tools/bench/run/devices.h"

namespace heddle::bench {

struct Comparison {
  std::vector<ListedDevice> devices;
  std::vector<Row> rows;                      // With their names.
  std::vector<std::string> worker_arguments;  // From which a worker makes the same benchmarks.
  double tolerance = 0;                       // Between devices' outputs.
  bool uses_library_display = false;

  std::function<void(size_t row, size_t device)> on_start = [](size_t, size_t) {};
  std::function<void(size_t index, const Row&)> on_finish = [](size_t, const Row&) {};
};

Results Run(const Comparison& comparison);

}  // namespace heddle::bench
