#include "isa_backend/gen/sim/address_space.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "platform/base/status_macros.h"

namespace heddle::gen::sim {

absl::StatusOr<AddressSpace> AddressSpace::Create(std::vector<Placement> placements) {
  std::ranges::sort(placements, {}, &Placement::address);
  const auto clash = std::ranges::adjacent_find(
      placements, [](const Placement& low, const Placement& high) { return high.address - low.address < low.bytes; });
  if (clash != placements.end()) {
    return absl::InvalidArgumentError(absl::StrFormat("two objects overlap at %#x", clash[1].address));
  }
  return AddressSpace(std::move(placements));
}

const Placement* AddressSpace::Find(uint64_t address, uint64_t bytes) const {
  const auto after = std::ranges::upper_bound(placements_, address, {}, &Placement::address);
  return after != placements_.begin() && after[-1].Contains(address, bytes) ? &after[-1] : nullptr;
}

absl::StatusOr<std::span<std::byte>> AddressSpace::Bytes(std::string_view what, uint64_t address,
                                                         uint64_t bytes) const {
  if (const Placement* placement = Find(address, bytes)) return std::span(placement->At(address), bytes);
  return absl::OutOfRangeError(absl::StrFormat("unmapped address %#x (%s, %d bytes)", address, what, bytes));
}

absl::StatusOr<std::span<uint32_t>> AddressSpace::Dwords(std::string_view what, uint64_t address,
                                                         uint64_t count) const {
  ASSIGN_OR_RETURN(std::span<std::byte> bytes, Bytes(what, address, count * sizeof(uint32_t)));
  return std::span(reinterpret_cast<uint32_t*>(bytes.data()), count);
}

}  // namespace heddle::gen::sim
