#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace heddle::spirv {

// Translates the bitcode of a compiled object into a SPIR-V 1.4 module, with LLVM's back end.
absl::StatusOr<std::string> Write(std::string_view bitcode);

}  // namespace heddle::spirv
