#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

namespace heddle::ocl {

// A copy of a list of name and value pairs, with its closing zero. A null list gives an empty copy.
template <typename Property>
class PropertyList {
 public:
  explicit PropertyList(const Property* list) {
    if (list == nullptr) return;
    const Property* end = list;
    while (*end != 0) end += 2;
    items_.assign(list, end + 1);
  }

  const std::vector<Property>& items() const { return items_; }

  std::optional<Property> Find(Property name) const {
    for (size_t i = 0; i + 1 < items_.size(); i += 2) {
      if (items_[i] == name) return items_[i + 1];
    }
    return std::nullopt;
  }

  // Whether it holds only these names, none of them twice.
  bool HasOnly(std::initializer_list<Property> names) const {
    const size_t found = std::ranges::count_if(names, [&](Property name) { return Find(name).has_value(); });
    return found == items_.size() / 2;
  }

 private:
  std::vector<Property> items_;
};

}  // namespace heddle::ocl
