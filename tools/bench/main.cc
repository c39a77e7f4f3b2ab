// heddle-bench: microbenchmarks for any installed OpenCL driver.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "tools/bench/session.h"
#include "tools/user_directory.h"

namespace heddle::bench {
namespace {

constexpr char kUsage[] = R"(usage: heddle-bench [OPTION]...

Times bandwidth, arithmetic peaks, builtins, transfers, launches and builds on an OpenCL device, and checks each result.

  --list-devices                  print the devices of every installed driver
  --device=NUMBER|TEXT            the device with that number in the list, or the first whose line contains TEXT
                                  (default: Heddle's first, or else the first of all)
  --benchmark_list_tests          print the names of the benchmarks
  --benchmark_filter=REGEX        run only those that match
  --benchmark_min_time=SECONDS    how long to run each
  --benchmark_out=FILE            also write the results as JSON

Google Benchmark's other options work too.
)";

struct ListedDevice {
  cl::Device device;
  std::string description;
};

std::vector<ListedDevice> ListDevices() {
  std::vector<ListedDevice> listed;
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    for (const cl::Device& device : devices) {
      const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
      const char* kind = (type & CL_DEVICE_TYPE_GPU) != 0 ? "GPU" : (type & CL_DEVICE_TYPE_CPU) != 0 ? "CPU" : "other";
      listed.push_back({device, absl::StrCat(platform.getInfo<CL_PLATFORM_NAME>(), ", ", kind, ", ",
                                             device.getInfo<CL_DEVICE_NAME>())});
    }
  }
  return listed;
}

const ListedDevice* FindDevice(const std::vector<ListedDevice>& devices, const std::string& wanted) {
  if (size_t number = 0; absl::SimpleAtoi(wanted, &number) && number < devices.size()) return &devices[number];
  const auto found = std::ranges::find_if(devices, [&](const ListedDevice& listed) {
    return absl::StrContains(absl::AsciiStrToLower(listed.description), absl::AsciiStrToLower(wanted));
  });
  return found == devices.end() ? nullptr : &*found;
}

int Fail(const std::string& message) {
  std::fprintf(stderr, "heddle-bench: error: %s\n", message.c_str());
  return EXIT_FAILURE;
}

int RunBenchmarks(const ListedDevice& listed) {
  Session session(listed.device);
  if (!session.ok()) return Fail(session.TakeFailure());
  std::vector<Benchmark> benchmarks;
  AddKernelBenchmarks(listed.device, benchmarks);
  AddBuiltinBenchmarks(benchmarks);
  AddHostCallBenchmarks(benchmarks);

  bool has_failure = false;
  for (const Benchmark& entry : benchmarks) {
    const auto run = [&](benchmark::State& state) {
      entry.run(session, state);
      has_failure |= !session.ok();
      if (!session.ok()) state.SkipWithError(session.TakeFailure().c_str());
    };
    benchmark::RegisterBenchmark(entry.name.c_str(), run)->UseRealTime()->Unit(benchmark::kMicrosecond);
  }
  benchmark::AddCustomContext("device", listed.description);
  if (benchmark::RunSpecifiedBenchmarks() == 0) return EXIT_FAILURE;
  return has_failure ? Fail("some benchmarks failed") : EXIT_SUCCESS;
}

int Run(const std::vector<std::string>& arguments) {
  std::optional<std::string> wanted;
  bool only_list = false;
  for (absl::string_view argument : arguments) {
    if (argument == "--list-devices") {
      only_list = true;
    } else if (absl::ConsumePrefix(&argument, "--device=")) {
      wanted = std::string(argument);
    } else {
      return Fail(absl::StrCat("unknown option '", argument, "'; --help explains the usage"));
    }
  }

  const std::vector<ListedDevice> devices = ListDevices();
  if (devices.empty()) return Fail("no OpenCL device found; set OCL_ICD_VENDORS to a directory of .icd files");
  if (only_list) {
    for (size_t i = 0; i < devices.size(); ++i) std::printf("%zu: %s\n", i, devices[i].description.c_str());
    return EXIT_SUCCESS;
  }
  const ListedDevice* device = FindDevice(devices, wanted.value_or("Heddle"));
  if (device == nullptr && wanted) return Fail(absl::StrCat("no device matches '", *wanted, "'; see --list-devices"));
  return RunBenchmarks(device != nullptr ? *device : devices.front());
}

}  // namespace
}  // namespace heddle::bench

int main(int argc, char** argv) {
  heddle::tools::EnterUserDirectory();
  benchmark::Initialize(&argc, argv, [] { std::fputs(heddle::bench::kUsage, stdout); });
  return heddle::bench::Run({argv + 1, argv + argc});
}
