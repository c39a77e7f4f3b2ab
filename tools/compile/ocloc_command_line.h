#pragma once

#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "tools/compile/command_line.h"

namespace heddle::tools {

// The everyday options of Intel's offline compiler, after the word "compile". The output is a zebin, named as ocloc's.
absl::StatusOr<CompileRequest> ParseOclocCommandLine(std::span<const std::string_view> arguments);

}  // namespace heddle::tools
