#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isa_backend/abi/target_info.h"

namespace heddle::gen {

std::vector<std::string> TargetNames();
// Takes what hw::FindProduct takes. TargetInfo::processor is the generation's name.
std::optional<TargetInfo> FindTarget(std::string_view name);

// The same GPU under Intel's own driver, which dispatches only the launch's own groups, and with all three local ids.
TargetInfo ForIntelDriver(TargetInfo target);
bool IsForIntelDriver(const TargetInfo& target);

}  // namespace heddle::gen
