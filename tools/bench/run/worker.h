#pragma once

#include <span>

#include "tools/bench/benchmark.h"

namespace heddle::bench {

// Loads the drivers and runs benchmarks on request, until the parent hangs up.
void ServeRequests(std::span<const Benchmark> benchmarks);

}  // namespace heddle::bench
