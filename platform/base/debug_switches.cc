#include "platform/base/debug_switches.h"

#include <cstdlib>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace heddle {

DebugSwitches::DebugSwitches(std::string_view list) {
  for (absl::string_view item : absl::StrSplit(std::string(list), ',', absl::SkipWhitespace())) {
    std::pair<std::string, std::string> entry =
        absl::StrSplit(absl::StripAsciiWhitespace(item), absl::MaxSplits('=', 1));
    values_.insert(std::move(entry));
  }
}

const DebugSwitches& DebugSwitches::FromEnvironment() {
  // Never destroyed: worker threads may read it while the host exits.
  static const auto* const kSwitches = [] {
    const char* list = std::getenv("HEDDLE_DEBUG");
    return new DebugSwitches(list ? list : "");
  }();
  return *kSwitches;
}

std::optional<std::string> DebugSwitches::Text(std::string_view name) const {
  const auto found = values_.find(std::string(name));
  if (found == values_.end()) return std::nullopt;
  return found->second;
}

std::optional<int> DebugSwitches::Number(std::string_view name) const {
  int number = 0;
  if (!absl::SimpleAtoi(Text(name).value_or(""), &number)) return std::nullopt;
  return number;
}

}  // namespace heddle
