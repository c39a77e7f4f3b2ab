#include "ocl_api/core/box.h"

#include "absl/numeric/int128.h"

namespace heddle::ocl {
namespace {

// Beyond any address space, and small enough that a sum of products of two such numbers fits 128 bits.
constexpr uint64_t kLimit = uint64_t{1} << 62;

ByteRange RowOf(const Box& box, uint64_t index) {
  return {box.offset + index % box.extent[1] * box.row_pitch + index / box.extent[1] * box.slice_pitch, box.extent[0]};
}

}  // namespace

std::optional<Box> Box::Pitched(const Extent& origin, const Extent& region, uint64_t row_pitch, uint64_t slice_pitch) {
  for (int d = 0; d < 3; ++d) {
    if (region[d] == 0 || region[d] > kLimit || origin[d] > kLimit) return std::nullopt;
  }
  if (row_pitch == 0) row_pitch = region[0];
  const absl::uint128 dense_slice = absl::uint128(row_pitch) * region[1];
  const absl::uint128 slice = slice_pitch == 0 ? dense_slice : slice_pitch;
  if (row_pitch < region[0] || slice < dense_slice || slice > kLimit) return std::nullopt;

  const absl::uint128 offset = origin[2] * slice + absl::uint128(origin[1]) * row_pitch + origin[0];
  if (offset + region[2] * slice > kLimit) return std::nullopt;
  return Box{static_cast<uint64_t>(offset), region, row_pitch, static_cast<uint64_t>(slice)};
}

std::optional<Box> Box::FromRectangle(const size_t* origin, const size_t* region, size_t row_pitch,
                                      size_t slice_pitch) {
  if (origin == nullptr || region == nullptr) return std::nullopt;
  const std::optional<Box> box =
      Pitched({origin[0], origin[1], origin[2]}, {region[0], region[1], region[2]}, row_pitch, slice_pitch);
  return box && box->slice_pitch % box->row_pitch == 0 ? box : std::nullopt;
}

// Walks both lists of rows in step, which is exact for any pitches and costs less than the copy.
bool Box::Overlaps(const Box& other) const {
  if (!Span().Overlaps(other.Span())) return false;
  for (uint64_t i = 0, j = 0; i < extent[1] * extent[2] && j < other.extent[1] * other.extent[2];) {
    const ByteRange mine = RowOf(*this, i);
    const ByteRange theirs = RowOf(other, j);
    if (mine.Overlaps(theirs)) return true;
    ++(mine.offset < theirs.offset ? i : j);
  }
  return false;
}

}  // namespace heddle::ocl
