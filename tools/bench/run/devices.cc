#include "tools/bench/run/devices.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "platform/base/status_macros.h"
#include "tools/bench/run/worker_process.h"

namespace heddle::bench {
namespace {

absl::Status AddDevices(const std::string& driver, const std::string& label, std::vector<ListedDevice>& listed) {
  ASSIGN_OR_RETURN(const std::vector<DeviceInfo> devices, WorkerProcess(driver, {}).Start());
  if (devices.empty()) {
    return absl::NotFoundError(driver.empty()
                                   ? "no OpenCL device found; set OCL_ICD_VENDORS to a directory of .icd files"
                                   : absl::StrCat("'", driver, "' is no driver, or it has no device"));
  }
  for (uint32_t i = 0; i < devices.size(); ++i) {
    listed.push_back({driver, i, devices[i]});
    listed.back().info.label = label.empty() ? devices[i].platform : label;
  }
  return absl::OkStatus();
}

const ListedDevice* FindDevice(std::span<const ListedDevice> listed, const std::string& wanted) {
  if (size_t number = 0; absl::SimpleAtoi(wanted, &number) && number < listed.size()) return &listed[number];
  // A platform's version often has the name that it goes by, but may mention others too.
  for (const bool in_version : {false, true}) {
    for (const ListedDevice& device : listed) {
      const DeviceInfo& info = device.info;
      const std::string text = in_version ? info.platform_version : absl::StrCat(info.label, " ", info.description());
      if (absl::StrContains(absl::AsciiStrToLower(text), absl::AsciiStrToLower(wanted))) return &device;
    }
  }
  return nullptr;
}

std::vector<ListedDevice> DefaultDevices(std::span<const ListedDevice> listed) {
  if (listed.front().driver.empty()) {
    const ListedDevice* heddle = FindDevice(listed, "Heddle");
    return {heddle != nullptr ? *heddle : listed.front()};
  }
  std::vector<ListedDevice> firsts;
  std::ranges::copy_if(listed, std::back_inserter(firsts),
                       [](const ListedDevice& device) { return device.index == 0; });
  return firsts;
}

void MakeLabelsUnique(std::vector<ListedDevice>& devices) {
  std::map<std::string, int> uses;
  for (ListedDevice& device : devices) {
    if (const int use = ++uses[device.info.label]; use > 1) absl::StrAppend(&device.info.label, " #", use);
  }
}

}  // namespace

absl::StatusOr<std::vector<ListedDevice>> ListDevices(std::span<const std::string> drivers) {
  std::vector<ListedDevice> listed;
  if (drivers.empty()) RETURN_IF_ERROR(AddDevices("", "", listed));
  for (const std::string& driver : drivers) {
    std::error_code absent;
    const size_t equals = std::filesystem::exists(driver, absent) ? std::string::npos : driver.find('=');
    RETURN_IF_ERROR(
        AddDevices(driver.substr(equals + 1), equals == std::string::npos ? "" : driver.substr(0, equals), listed));
  }
  return listed;
}

absl::StatusOr<std::vector<ListedDevice>> ChooseDevices(std::span<const ListedDevice> listed,
                                                        std::span<const std::string> wanted) {
  std::vector<ListedDevice> chosen;
  if (wanted.empty()) chosen = DefaultDevices(listed);
  for (const std::string& text : wanted) {
    if (text == "all") {
      for (const bool is_heddle : {true, false}) {
        std::ranges::copy_if(listed, std::back_inserter(chosen), [&](const ListedDevice& device) {
          return (device.info.platform == "Heddle") == is_heddle;
        });
      }
    } else if (const ListedDevice* device = FindDevice(listed, text)) {
      chosen.push_back(*device);
    } else {
      return absl::NotFoundError(absl::StrCat("no device matches '", text, "'; see --list-devices"));
    }
  }
  MakeLabelsUnique(chosen);
  return chosen;
}

}  // namespace heddle::bench
