// Finding the devices that the command line asks for.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/bench/results.h"

namespace heddle::bench {

struct ListedDevice {
  std::string driver;  // Empty for an installed one.
  uint32_t index = 0;  // Among that driver's devices, or among all installed ones.
  DeviceInfo info;
};

// The devices of `drivers`, each written as [LABEL=]FILE, or with none those of the installed drivers.
absl::StatusOr<std::vector<ListedDevice>> ListDevices(std::span<const std::string> drivers);

// Each of `wanted` is a number, a part of a description, or "all". With none, this takes the first device of each named
// driver, or else Heddle's first, or else the first of all.
absl::StatusOr<std::vector<ListedDevice>> ChooseDevices(std::span<const ListedDevice> listed,
                                                        std::span<const std::string> wanted);

}  // namespace heddle::bench
