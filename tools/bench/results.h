#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "tools/bench/benchmark.h"

namespace heddle::bench {

struct DeviceInfo {
  std::string description() const { return platform + ", " + kind + ", " + name; }

  std::string platform;
  std::string platform_version;
  std::string kind;
  std::string name;
  std::string driver_version;
  std::string label;  // Short, and unique in a run.
};

struct Measurement {
  bool is_timed() const { return status.ok() && runs > 0; }
  bool is_skipped() const { return absl::IsUnimplemented(status); }
  bool has_failed() const { return !status.ok() && !is_skipped(); }

  absl::Status status;
  uint64_t runs = 0;
  double seconds = 0;  // The median for one run.
  Work work;
};

// One benchmark on every device.
struct Row {
  // How many times as fast the first device is as the fastest of the others.
  std::optional<double> Ratio() const;

  std::string name;
  std::vector<Measurement> measurements;
  std::string note;
  bool is_users = false;
};

struct Results {
  // Of the rows' ratios. A user's kernel has none: only its best local size counts.
  std::optional<double> GeometricMean() const;
  // Among the user's benchmarks; null if the device ran none.
  const Row* Fastest(size_t device) const;

  std::vector<DeviceInfo> devices;
  std::vector<Row> rows;
};

// Such as "12.3 µs" and "4.56 GB/s".
std::string FormatTime(double seconds);
std::string FormatRate(const Measurement& measurement);
// With three digits and a metric prefix.
std::string FormatQuantity(double value, const char* unit);
// Of the figure that FormatRate shows.
double RateOf(const Measurement& measurement);

}  // namespace heddle::bench
