#include "ocl_api/core/box.h"

#include <algorithm>
#include <array>
#include <random>
#include <set>

#include "gtest/gtest.h"

namespace heddle::ocl {
namespace {

using Triple = std::array<size_t, 3>;

std::optional<Box> Rectangle(Triple origin, Triple region, size_t row_pitch, size_t slice_pitch) {
  return Box::FromRectangle(origin.data(), region.data(), row_pitch, slice_pitch);
}

std::set<uint64_t> BytesOf(const Box& box) {
  std::set<uint64_t> bytes;
  for (uint64_t z = 0; z < box.extent[2]; ++z) {
    for (uint64_t y = 0; y < box.extent[1]; ++y) {
      for (uint64_t x = 0; x < box.extent[0]; ++x)
        bytes.insert(box.offset + z * box.slice_pitch + y * box.row_pitch + x);
    }
  }
  return bytes;
}

TEST(Box, DerivesMissingPitches) {
  EXPECT_EQ(Rectangle({1, 2, 3}, {4, 5, 6}, 0, 0)->Span(), (ByteRange{1 + 2 * 4 + 3 * 20, 120}));
  EXPECT_EQ(Rectangle({0, 0, 0}, {4, 2, 2}, 10, 0)->Span(), (ByteRange{0, 34}));
}

TEST(Box, RefusesBadPitchesAndOverflow) {
  EXPECT_FALSE(Rectangle({}, {4, 0, 1}, 0, 0));
  EXPECT_FALSE(Rectangle({}, {4, 2, 1}, 3, 0));
  EXPECT_FALSE(Rectangle({}, {4, 2, 1}, 4, 4));
  EXPECT_FALSE(Rectangle({}, {4, 2, 1}, 4, 9));
  EXPECT_FALSE(Rectangle({0, size_t{1} << 60, 0}, {16, 1, 1}, 0, 0));
  EXPECT_FALSE(Rectangle({}, {1, 3, 1}, SIZE_MAX / 2 + 1, 0));
}

TEST(Box, OverlapsExactlyWhenAByteIsShared) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const Triple region = {1 + random() % 3, 1 + random() % 3, 1 + random() % 3};
    const auto place = [&] {
      const size_t row = region[0] + random() % 6;
      return *Rectangle({random() % 8, random() % 3, random() % 2}, region, row, row * (region[1] + random() % 3));
    };
    const Box a = place();
    const Box b = place();
    const std::set<uint64_t> in_a = BytesOf(a);
    ASSERT_EQ(a.Overlaps(b), std::ranges::any_of(BytesOf(b), [&](uint64_t byte) { return in_a.contains(byte); }));
  }
}

}  // namespace
}  // namespace heddle::ocl
