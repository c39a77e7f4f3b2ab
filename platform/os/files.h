#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace heddle::os {

absl::StatusOr<std::string> ReadFile(const std::string& path);

// Replaces a regular file in one step, so that a failure leaves what was there. Devices and pipes are written in place.
absl::Status WriteFile(const std::string& path, std::string_view contents);

}  // namespace heddle::os
