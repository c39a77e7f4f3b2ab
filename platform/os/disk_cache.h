#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace heddle::os {

// Values on disk under the hashes of what they were made from, shared by one user's processes with no locking. An entry
// appears in one rename and carries a checksum, so a crash, a full disk or a race costs a miss and nothing worse.
class DiskCache {
 public:
  using Key = std::array<uint8_t, 32>;

  // The directory is created at the first store. One that others could read or write is left alone.
  DiskCache(std::string directory, uint64_t capacity_bytes)
      : directory_(std::move(directory)), capacity_bytes_(capacity_bytes) {}

  std::optional<std::string> Load(const Key& key) const;

  // Now and then also removes the entries that were used least recently, which keeps the total near the capacity.
  void Store(const Key& key, std::string_view value) const;

 private:
  std::string PathOf(const Key& key) const;
  bool IsPrivate() const;
  void Trim() const;

  std::string directory_;
  uint64_t capacity_bytes_;
};

}  // namespace heddle::os
