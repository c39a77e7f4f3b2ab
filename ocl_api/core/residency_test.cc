#include "ocl_api/core/residency.h"

#include <random>

#include "gtest/gtest.h"

namespace heddle::ocl {
namespace {

TEST(Residency, AgreesWithAByteByByteModel) {
  std::mt19937 random(1);
  Residency residency;
  std::vector<unsigned> holders(64);
  for (int step = 0; step < 3000; ++step) {
    const size_t replica = random() % 3;
    const uint64_t offset = random() % 60;
    const ByteRange range = {offset, 1 + random() % (holders.size() - offset) / 2};

    std::vector<bool> in_gap(holders.size());
    for (const Residency::Gap& gap : residency.Gaps(replica, range)) {
      for (uint64_t i = gap.range.offset; i < gap.range.end(); ++i) {
        ASSERT_TRUE(holders.at(i) >> gap.source & 1);
        in_gap[i] = true;
      }
      residency.MarkCopied(replica, gap.range);
    }
    const bool writes = random() % 3 == 0;
    if (writes) residency.MarkWritten(replica, range);
    for (uint64_t i = 0; i < holders.size(); ++i) {
      const bool in_range = range.Overlaps({i, 1});
      ASSERT_EQ(in_gap[i], in_range && holders[i] != 0 && !(holders[i] >> replica & 1)) << step;
      if (in_gap[i]) holders[i] |= 1 << replica;
      if (in_range && writes) holders[i] = 1 << replica;
    }
  }
}

TEST(Residency, MergesNeighbouringWrites) {
  Residency residency;
  for (uint64_t offset : {20, 0, 10}) residency.MarkWritten(0, {offset, 10});
  EXPECT_EQ(residency.Gaps(1, {5, 100}), (std::vector<Residency::Gap>{{{5, 25}, 0}}));
}

}  // namespace
}  // namespace heddle::ocl
