#include "ocl_api/core/assumptions.h"

#include <algorithm>
#include <bit>

namespace heddle::ocl {
namespace {

// No target's tiles need more.
constexpr uint64_t kLargestUsefulMultiple = 64;
// Rounding a longer row up to whole threads wastes little.
constexpr uint64_t kShortRow = 128;

}  // namespace

LaunchAssumptions ShapeOf(const KernelAbi& abi, const LaunchHeader& header, std::span<ByteRange> buffers) {
  LaunchAssumptions shape = {
      .global_size = header.global_size, .work_dim = header.work_dim, .zero_offset = true, .small_grid = true};
  if (abi.observes_groups) shape.local_size = Extent{header.local_size[0], header.local_size[1], header.local_size[2]};
  for (int d = 0; d < 3; ++d) {
    shape.global_size_multiple[d] = uint64_t{1} << std::countr_zero(header.global_size[d] | kLargestUsefulMultiple);
    shape.zero_offset &= header.global_offset[d] == 0;
    shape.small_grid &= header.global_offset[d] + header.global_size[d] < kSmallGridLimit;
  }
  std::ranges::sort(buffers, {}, &ByteRange::offset);
  shape.disjoint_buffers = std::ranges::adjacent_find(buffers, &ByteRange::Overlaps) == buffers.end();
  shape.small_buffers = std::ranges::all_of(buffers, [](const ByteRange& b) { return b.size < kSmallBufferBytes; });
  shape.whole_buffers =
      std::ranges::all_of(buffers, [](const ByteRange& b) { return b.offset % kMaxTypeAlignment == 0; });
  return shape;
}

LaunchAssumptions TypicalOf(const LaunchAssumptions& shape) {
  LaunchAssumptions typical = shape;
  typical.global_size.reset();
  const Extent size = shape.global_size.value_or(Extent{1, 1, 1});
  if (!shape.local_size && size[0] < kShortRow && size[0] % kLargestUsefulMultiple != 0 && Volume(size) > size[0])
    typical.likely_size = size;
  typical.integer_arguments.clear();
  return typical;
}

LaunchAssumptions FlagsOf(const LaunchAssumptions& shape) {
  return {.zero_offset = shape.zero_offset,
          .small_grid = shape.small_grid,
          .small_buffers = shape.small_buffers,
          .whole_buffers = shape.whole_buffers,
          .disjoint_buffers = shape.disjoint_buffers,
          .hardware_images = shape.hardware_images};
}

bool Holds(const LaunchAssumptions& assumed, const LaunchAssumptions& facts) {
  const auto divides = [](uint64_t divisor, uint64_t multiple) { return multiple % divisor == 0; };
  return (!assumed.local_size || assumed.local_size == facts.local_size) &&
         (!assumed.global_size || assumed.global_size == facts.global_size) &&
         std::ranges::equal(assumed.global_size_multiple, facts.global_size_multiple, divides) &&
         (assumed.work_dim == 0 || assumed.work_dim == facts.work_dim) && (!assumed.zero_offset || facts.zero_offset) &&
         (!assumed.small_grid || facts.small_grid) && (!assumed.small_buffers || facts.small_buffers) &&
         (!assumed.whole_buffers || facts.whole_buffers) && (!assumed.disjoint_buffers || facts.disjoint_buffers) &&
         (!assumed.hardware_images || facts.hardware_images) &&
         std::ranges::includes(facts.integer_arguments, assumed.integer_arguments) &&
         std::ranges::includes(facts.formats_and_samplers, assumed.formats_and_samplers);
}

}  // namespace heddle::ocl
