#include "ocl_api/core/assumptions.h"

#include <vector>

#include "gtest/gtest.h"

namespace heddle::ocl {
namespace {

LaunchAssumptions Shape(const LaunchHeader& header, std::vector<ByteRange> buffers = {}, bool observes_groups = true) {
  return ShapeOf({.observes_groups = observes_groups}, header, buffers);
}

TEST(Assumptions, DescribeTheGrid) {
  const LaunchHeader header = {.global_size = {1024, 24, 7}, .local_size = {8, 2, 1}, .work_dim = 3};
  const LaunchAssumptions shape = Shape(header);
  EXPECT_EQ(shape.global_size_multiple, (Extent{64, 8, 1}));
  EXPECT_EQ(shape.local_size, (Extent{8, 2, 1}));
  EXPECT_TRUE(shape.zero_offset && shape.small_grid);
  EXPECT_EQ(Shape(header, {}, false).local_size, std::nullopt);

  const LaunchAssumptions far = Shape({.global_offset = {0, kSmallGridLimit - 1, 0}});
  EXPECT_FALSE(far.zero_offset || far.small_grid);
}

TEST(Assumptions, CompareBuffersByAddress) {
  EXPECT_TRUE(Shape({}, {{200, 100}, {100, 100}}).disjoint_buffers);
  EXPECT_FALSE(Shape({}, {{100, 8}, {100, 8}}).disjoint_buffers);
  EXPECT_FALSE(Shape({}, {{900, 8}, {2000, 8}, {100, 801}}).disjoint_buffers);
  EXPECT_FALSE(Shape({}, {{100, kSmallBufferBytes}}).small_buffers);
}

TEST(Assumptions, HoldOnlyWhereTheFactsImplyThem) {
  const LaunchHeader header = {.global_size = {48, 1, 1}, .local_size = {4, 1, 1}};
  const LaunchAssumptions typical = TypicalOf(Shape(header));
  EXPECT_TRUE(Holds(typical, Shape({.global_size = {128, 1, 1}, .local_size = {4, 1, 1}})));
  EXPECT_FALSE(Holds(Shape(header), Shape({.global_size = {128, 1, 1}, .local_size = {4, 1, 1}})));
  for (const LaunchAssumptions& other : {
           Shape({.global_size = {40, 1, 1}, .local_size = {4, 1, 1}}),
           Shape({.global_size = {48, 1, 1}, .local_size = {8, 1, 1}}),
           Shape({.global_size = {48, 1, 1}, .local_size = {4, 1, 1}, .work_dim = 2}),
           Shape({.global_offset = {1, 0, 0}, .global_size = {48, 1, 1}, .local_size = {4, 1, 1}}),
           Shape({.global_size = {uint64_t{1} << 31, 1, 1}, .local_size = {4, 1, 1}}),
           Shape(header, {{0, 8}, {4, 8}}),
           Shape(header, {{0, kSmallBufferBytes}}),
       }) {
    EXPECT_FALSE(Holds(typical, other));
    EXPECT_TRUE(Holds(FlagsOf(other), other));
    EXPECT_TRUE(Holds({}, other));
  }
}

}  // namespace
}  // namespace heddle::ocl
