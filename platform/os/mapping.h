#pragma once

#include <cstddef>
#include <utility>

#include "absl/status/statusor.h"

namespace heddle::os {

inline constexpr size_t kPageBytes = 4096;
inline constexpr size_t kHugePageBytes = size_t{2} << 20;

// Zeroed, private pages that take memory only once they are touched.
class Mapping {
 public:
  enum class Access { kNone, kExecute };

  static absl::StatusOr<Mapping> Create(size_t bytes);
  // In the second GiB of the address space.
  static absl::StatusOr<Mapping> CreateLow(size_t bytes);
  // Aligned to a huge page, and backed by huge pages where the system has them.
  static absl::StatusOr<Mapping> CreateHuge(size_t bytes);

  Mapping() = default;
  Mapping(Mapping&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
  Mapping& operator=(Mapping&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~Mapping();

  std::byte* data() const { return data_; }
  size_t size() const { return size_; }  // A whole number of pages.

  // Takes write access away from the first `bytes`.
  absl::Status Restrict(size_t bytes, Access access);

 private:
  Mapping(std::byte* data, size_t size) : data_(data), size_(size) {}
  static absl::StatusOr<Mapping> CreateWith(int flags, size_t bytes);

  std::byte* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace heddle::os
