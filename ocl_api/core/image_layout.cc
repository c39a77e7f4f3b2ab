#include "ocl_api/core/image_layout.h"

namespace heddle::ocl {

std::optional<Box> ImageLayout::BoxOf(const size_t* origin, const size_t* region) const {
  if (origin == nullptr || region == nullptr) return std::nullopt;
  const auto arrange = [&](const size_t* given) {
    return type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? Extent{given[0], given[2], given[1]}
                                               : Extent{given[0], given[1], given[2]};
  };
  Extent first = arrange(origin);
  Extent extent = arrange(region);
  for (int d = 0; d < 3; ++d) {
    if (first[d] > size[d] || extent[d] > size[d] - first[d]) return std::nullopt;
  }
  first[0] *= texel.texel_bytes;
  extent[0] *= texel.texel_bytes;
  return Box::Pitched(first, extent, row_pitch, slice_pitch);
}

ImageDescriptor ImageLayout::Describe(uint64_t address) const {
  return {.address = address,
          .row_pitch = row_pitch,
          .slice_pitch = slice_pitch,
          .size = {static_cast<uint32_t>(size[0]), static_cast<uint32_t>(size[1]), static_cast<uint32_t>(size[2])},
          .format = texel.Pack(),
          .channel_order = format.image_channel_order,
          .channel_type = format.image_channel_data_type};
}

}  // namespace heddle::ocl
