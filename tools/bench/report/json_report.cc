#include "tools/bench/report/json_report.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace heddle::bench {
namespace {

using llvm::json::Array;
using llvm::json::Object;

// Drivers and file names owe us no particular encoding.
std::string Text(const std::string& text) { return llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text); }

Object Describe(const DeviceInfo& device) {
  return Object{{"label", Text(device.label)},
                {"platform", Text(device.platform)},
                {"platform_version", Text(device.platform_version)},
                {"type", device.kind},
                {"name", Text(device.name)},
                {"driver_version", Text(device.driver_version)}};
}

Object Describe(const Measurement& measurement, const DeviceInfo& device) {
  Object object{{"device", Text(device.label)}};
  object["status"] = measurement.is_timed() ? "ok" : measurement.has_failed() ? "failed" : "skipped";
  if (!measurement.is_timed()) {
    object["message"] = Text(std::string(measurement.status.message()));
    return object;
  }
  object["seconds"] = measurement.seconds;
  object["runs"] = measurement.runs;
  const Work& work = measurement.work;
  for (const auto& [key, count] :
       {std::pair("items", work.items), {"bytes", work.bytes}, {"operations", work.operations}}) {
    if (count != 0) object[key] = count;
  }
  return object;
}

}  // namespace

std::string JsonReport(const Results& results) {
  Array devices;
  for (const DeviceInfo& device : results.devices) devices.push_back(Describe(device));
  Array benchmarks;
  for (const Row& row : results.rows) {
    Array measurements;
    for (size_t i = 0; i < results.devices.size(); ++i)
      measurements.push_back(Describe(row.measurements[i], results.devices[i]));
    Object object{{"name", Text(row.name)}, {"results", std::move(measurements)}};
    if (row.Ratio()) object["ratio"] = *row.Ratio();
    if (!row.note.empty()) object["note"] = Text(row.note);
    benchmarks.push_back(std::move(object));
  }
  const llvm::json::Value report = Object{{"devices", std::move(devices)}, {"benchmarks", std::move(benchmarks)}};
  return llvm::formatv("{0:2}\n", report);
}

}  // namespace heddle::bench
