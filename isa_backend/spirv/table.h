#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace heddle::spirv {

// Null if the key is not there.
template <typename Key, typename Value, size_t kSize>
const Value* Find(const std::pair<Key, Value> (&table)[kSize], Key key) {
  for (const auto& entry : table) {
    if (entry.first == key) return &entry.second;
  }
  return nullptr;
}

template <typename Mask>
bool Has(uint32_t word, Mask bit) {
  return (word & static_cast<uint32_t>(bit)) != 0;
}

}  // namespace heddle::spirv
