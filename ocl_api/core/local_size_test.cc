#include "ocl_api/core/local_size.h"

#include <random>

#include "gtest/gtest.h"

namespace heddle::ocl {
namespace {

const hal::DeviceInfo kDevice = {
    .target = {.max_work_group_size = 128}, .compute_units = 4, .max_local_size = {128, 128, 8}};

TEST(LocalSize, IsAlwaysLegal) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const Extent global = {1 + random() % 3000, 1 + random() % 200, 1 + random() % 100};
    const Extent local = ChooseLocalSize(kDevice, {}, global);
    for (int d = 0; d < 3; ++d) ASSERT_TRUE(global[d] % local[d] == 0 && local[d] <= kDevice.max_local_size[d]);
    ASSERT_LE(local[0] * local[1] * local[2], 128);
  }
}

TEST(LocalSize, PrefersWholeVectorsAndEnoughGroups) {
  EXPECT_EQ(ChooseLocalSize(kDevice, {}, {10000, 1, 1}), (Extent{80, 1, 1}));
  EXPECT_EQ(ChooseLocalSize(kDevice, {}, {16, 1000, 1}), (Extent{16, 8, 1}));
  EXPECT_EQ(ChooseLocalSize(kDevice, {}, {512, 1, 1}), (Extent{64, 1, 1}));
  EXPECT_EQ(ChooseLocalSize(kDevice, {.required_local_size = Extent{3, 2, 1}}, {12, 12, 1}), (Extent{3, 2, 1}));
}

TEST(LocalSize, IsNonUniformOnlyWhereThatIsAllowedAndPays) {
  const KernelAbi allows = {.allows_non_uniform_groups = true};
  EXPECT_EQ(ChooseLocalSize(kDevice, {}, {10007, 1, 1}), (Extent{1, 1, 1}));
  EXPECT_EQ(ChooseLocalSize(kDevice, allows, {10007, 1, 1}), (Extent{128, 1, 1}));
  EXPECT_EQ(ChooseLocalSize(kDevice, allows, {7, 10007, 1}), (Extent{7, 16, 1}));
  EXPECT_EQ(ChooseLocalSize(kDevice, allows, {10000, 1, 1}), (Extent{80, 1, 1}));
  EXPECT_EQ(ChooseLocalSize(kDevice, allows, {13, 1, 1}), (Extent{13, 1, 1}));
}

}  // namespace
}  // namespace heddle::ocl
