#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace heddle::bench {

class Session;

// What one run gets done. Figures that mean nothing for a benchmark are zero.
struct Work {
  uint64_t items = 0;
  uint64_t bytes = 0;
  uint64_t operations = 0;
};

// What a run left in an argument that only another device can vouch for.
struct Output {
  uint32_t argument = 0;
  std::string number_type;
  std::string bytes;
};

// A benchmark whose data and code are ready on a device.
struct Workload {
  Work work;
  std::function<void()> enqueue;  // Timed together with a clFinish.
  std::function<void()> check;    // Complains to the session if the runs so far gave a wrong result.
  std::function<std::vector<Output>()> outputs;
};

struct Benchmark {
  std::string name;
  std::function<Workload(Session&)> prepare;
};

}  // namespace heddle::bench
