#pragma once

#include <span>
#include <string>

#include "tools/compile/command_line.h"

namespace heddle::tools {

// A rule for Make or Ninja. `found` has the paths that the preprocessor found on the disk.
std::string DependencyRule(const CompileRequest& request, std::span<const std::string> found);

}  // namespace heddle::tools
