#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isa_backend/abi/target_info.h"

namespace heddle::nvptx {

std::vector<std::string> TargetNames();
std::optional<TargetInfo> FindTarget(std::string_view name);

// With a PTX version that allows so large a kernel parameter.
TargetInfo ForArgumentBlock(TargetInfo target, uint64_t bytes);

}  // namespace heddle::nvptx
