#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "isa_backend/abi/kernel_abi.h"
#include "ocl_api/core/byte_range.h"

namespace heddle::ocl {

// The bytes that one side of a transfer touches: rows that rise in address and do not overlap.
struct Box {
  uint64_t offset = 0;
  Extent extent = {0, 1, 1};
  uint64_t row_pitch = 0;
  uint64_t slice_pitch = 0;

  static Box Linear(uint64_t offset, uint64_t size) { return {offset, {size, 1, 1}, size, size}; }

  // `origin` counts bytes, rows and slices. A pitch of zero leaves no gap. Empty if the box would be, or would overlap
  // itself or overflow.
  static std::optional<Box> Pitched(const Extent& origin, const Extent& region, uint64_t row_pitch,
                                    uint64_t slice_pitch);

  // From the parameters of a clEnqueue...Rect function. Empty if they are not valid.
  static std::optional<Box> FromRectangle(const size_t* origin, const size_t* region, size_t row_pitch,
                                          size_t slice_pitch);

  // From its first byte to its last.
  ByteRange Span() const { return {offset, (extent[2] - 1) * slice_pitch + (extent[1] - 1) * row_pitch + extent[0]}; }
  bool IsDense() const { return Span().size == Volume(extent); }
  bool Overlaps(const Box& other) const;
};

}  // namespace heddle::ocl
