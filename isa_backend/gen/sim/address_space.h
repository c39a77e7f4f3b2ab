#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace heddle::gen::sim {

class CompressionState;

// Host memory as the GPU sees it at `address`.
struct Placement {
  uint64_t address = 0;
  uint64_t bytes = 0;
  std::byte* host = nullptr;
  uint32_t handle = 0;  // Of the buffer object.
  CompressionState* compression = nullptr;

  bool Contains(uint64_t first, uint64_t count) const {
    return first - address < bytes && count <= bytes - (first - address);
  }
  std::byte* At(uint64_t gpu_address) const { return host + (gpu_address - address); }
};

// The objects of one submission. Nothing else is mapped, as the kernel need keep nothing else resident.
class AddressSpace {
 public:
  // Fails if two placements overlap.
  static absl::StatusOr<AddressSpace> Create(std::vector<Placement> placements);

  // Null unless one placement holds the whole range.
  const Placement* Find(uint64_t address, uint64_t bytes) const;

  // `what` names the range in the error.
  absl::StatusOr<std::span<std::byte>> Bytes(std::string_view what, uint64_t address, uint64_t bytes) const;
  absl::StatusOr<std::span<uint32_t>> Dwords(std::string_view what, uint64_t address, uint64_t count) const;

 private:
  explicit AddressSpace(std::vector<Placement> placements) : placements_(std::move(placements)) {}

  std::vector<Placement> placements_;  // By address.
};

}  // namespace heddle::gen::sim
