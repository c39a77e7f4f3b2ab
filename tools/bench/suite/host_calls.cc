// What a host program pays to launch and to build.

#include <memory>
#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "tools/bench/session.h"
#include "tools/bench/suite/suite.h"

namespace heddle::bench {
namespace {

constexpr size_t kCounters = 64;

std::function<void()> BuildIncrement(Session& session, const std::string& name, const cl::Buffer& counters) {
  constexpr char kSource[] = "kernel void $0(global uint* counters) { ++counters[get_global_id(0)]; }";
  return session.Bind(session.Build(absl::Substitute(kSource, name)), kCounters, {}, counters);
}

// A run calls `launch`, which increments the counters, `batch` times.
Workload CountLaunches(Session& session, const cl::Buffer& counters, size_t batch,
                       const std::function<void()>& launch) {
  const auto launches = std::make_shared<uint32_t>();
  return {.work = {.items = batch},
          .enqueue =
              [=] {
                for (size_t i = 0; i < batch; ++i, ++*launches) launch();
              },
          .check =
              [=, &session] {
                session.ExpectNumbers(kUint, session.Download(counters), {static_cast<Number>(*launches)});
              }};
}

cl::Buffer NewCounters(Session& session) { return session.Upload(std::string(kCounters * kUint.size, 0)); }

Workload Launches(Session& session, size_t batch) {
  const cl::Buffer counters = NewCounters(session);
  return CountLaunches(session, counters, batch, BuildIncrement(session, "increment", counters));
}

// From source to first result, since drivers differ in how much they put off until the launch.
Workload Builds(Session& session, bool defeats_caches) {
  const cl::Buffer counters = NewCounters(session);
  return CountLaunches(session, counters, 1, [=, &session] {
    std::random_device random;
    BuildIncrement(session, defeats_caches ? absl::StrCat("k", random(), "_", random()) : "repeated", counters)();
  });
}

}  // namespace

void AddHostCallBenchmarks(std::vector<Benchmark>& benchmarks) {
  benchmarks.push_back({"launch/and_finish", [](Session& session) { return Launches(session, 1); }});
  benchmarks.push_back({"launch/batch_of_1000", [](Session& session) { return Launches(session, 1000); }});
  benchmarks.push_back({"build/new_source", [](Session& session) { return Builds(session, true); }});
  benchmarks.push_back({"build/same_source", [](Session& session) { return Builds(session, false); }});
}

}  // namespace heddle::bench
