// The option strings of clBuildProgram, clCompileProgram and clLinkProgram.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "isa_backend/abi/target_info.h"

namespace heddle::frontend {

struct Options {
  int language_version = 120;                // As __OPENCL_C_VERSION__.
  std::vector<std::string> clang_arguments;  // Macros, include directories, warnings and math options, in order.
  bool warnings_are_errors = false;
  bool exact_divide_and_sqrt = false;
  bool uniform_groups = false;
  bool create_library = false;
};

// Both return InvalidArgument with a message that names the bad option.
absl::StatusOr<Options> ParseBuildOptions(const TargetInfo& target, std::string_view text);
absl::StatusOr<Options> ParseLinkOptions(std::string_view text);

}  // namespace heddle::frontend
