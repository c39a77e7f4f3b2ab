#pragma once

#include <string>
#include <vector>

#include "isa_backend/abi/target_info.h"
#include "isa_backend/frontend/options.h"

namespace heddle::frontend {

// The command line of `clang -cc1`, less the input and the prelude.
std::vector<std::string> ClangArguments(const TargetInfo& target, const Options& options);

}  // namespace heddle::frontend
