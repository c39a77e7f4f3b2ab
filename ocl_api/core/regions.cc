#include "ocl_api/core/regions.h"

namespace heddle::ocl {

bool IsUniform(const LaunchHeader& range) {
  const auto divides = [&](int d) { return range.num_groups[d] * range.local_size[d] == range.global_size[d]; };
  return divides(0) && divides(1) && divides(2);
}

std::vector<LaunchRegion> SplitIntoRegions(const LaunchHeader& range) {
  const Extent local_size = {range.local_size[0], range.local_size[1], range.local_size[2]};
  std::vector<LaunchRegion> regions;
  // Bit d chooses between the whole groups of dimension d and the one that takes the rest.
  for (int corner = 0; corner < 8; ++corner) {
    LaunchRegion region = {range, {range.global_offset, range.global_size, range.num_groups, local_size, {0, 0, 0}}};
    LaunchHeader& header = region.header;
    for (int d = 0; d < 3; ++d) {
      const uint64_t whole_groups = range.global_size[d] / local_size[d];
      header.num_groups[d] = whole_groups;
      if ((corner >> d & 1) != 0) {
        region.range.first_group[d] = whole_groups;
        header.global_offset[d] += whole_groups * local_size[d];
        header.local_size[d] = range.global_size[d] % local_size[d];
        header.num_groups[d] = 1;
      }
      header.global_size[d] = header.num_groups[d] * header.local_size[d];
    }
    if (Volume(header.global_size) > 0) regions.push_back(region);
  }
  return regions;
}

}  // namespace heddle::ocl
