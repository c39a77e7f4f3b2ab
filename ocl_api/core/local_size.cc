#include "ocl_api/core/local_size.h"

#include <algorithm>
#include <bit>

namespace heddle::ocl {
namespace {

// Large enough to spread a group's overhead, and small enough for its state to stay in the nearest cache.
constexpr uint64_t kLargestGroup = 256;
// Groups shrink no further than this for the sake of having more of them.
constexpr uint64_t kSmallestGroup = 64;
// Below this, groups waste more than the further launches for non-uniform ones would.
constexpr uint64_t kSmallestUniformGroup = 32;
constexpr uint64_t kGroupsPerComputeUnit = 4;
// Fills whole vectors and sub-groups.
constexpr uint64_t kPreferredMultiple = 16;

// The largest multiple of `step` that divides `size` and is at most `limit`, or zero.
uint64_t LargestDivisor(uint64_t size, uint64_t limit, uint64_t step) {
  uint64_t divisor = size % step == 0 ? std::min(size, limit) / step * step : 0;
  while (divisor > 0 && size % divisor != 0) divisor -= step;
  return divisor;
}

Extent LargestDividing(const hal::DeviceInfo& device, const Extent& global_size, uint64_t room) {
  Extent local_size;
  for (int d = 0; d < 3; ++d) {
    const uint64_t limit = std::min(room, device.max_local_size[d]);
    const uint64_t aligned = d == 0 ? LargestDivisor(global_size[d], limit, kPreferredMultiple) : 0;
    local_size[d] = aligned != 0 ? aligned : LargestDivisor(global_size[d], limit, 1);
    room /= local_size[d];
  }
  return local_size;
}

// The part of the range that groups with sides of powers of two would fill.
Extent RoundedDown(Extent global_size, uint64_t room) {
  for (uint64_t& size : global_size) {
    const uint64_t side = size <= room ? size : std::bit_floor(room);
    size -= size % side;
    room /= side;
  }
  return global_size;
}

}  // namespace

Extent ChooseLocalSize(const hal::DeviceInfo& device, const KernelAbi& kernel, const Extent& global_size) {
  if (kernel.required_local_size) return *kernel.required_local_size;
  if (!kernel.observes_groups) return {1, 1, 1};  // Its code runs in tiles of the compiler's choice.

  const uint64_t items = Volume(global_size);
  uint64_t room = std::clamp(items / (device.compute_units * kGroupsPerComputeUnit), kSmallestGroup, kLargestGroup);
  room = std::min<uint64_t>(room, device.target.max_work_group_size);
  const Extent uniform = LargestDividing(device, global_size, room);
  if (!kernel.allows_non_uniform_groups || Volume(uniform) >= kSmallestUniformGroup) return uniform;
  return LargestDividing(device, RoundedDown(global_size, room), room);
}

}  // namespace heddle::ocl
