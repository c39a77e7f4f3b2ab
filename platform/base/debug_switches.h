#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"

namespace heddle {

// A list such as "dump-ir,vectors=2". Facades read it and pass plain options down; passes never do.
class DebugSwitches {
 public:
  explicit DebugSwitches(std::string_view list);

  // HEDDLE_DEBUG, read once.
  static const DebugSwitches& FromEnvironment();

  bool Has(std::string_view name) const { return values_.contains(std::string(name)); }
  std::optional<std::string> Text(std::string_view name) const;
  std::optional<int> Number(std::string_view name) const;

 private:
  absl::flat_hash_map<std::string, std::string> values_;
};

}  // namespace heddle
