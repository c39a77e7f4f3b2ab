#include "platform/os/host_block.h"

#include <cstring>
#include <set>
#include <vector>

#include "gtest/gtest.h"

namespace heddle::os {
namespace {

TEST(HostBlock, IsAlignedAndPadded) {
  for (const size_t bytes : {1, 4096, 1 << 20, 5 << 20}) {
    const absl::StatusOr<HostBlock> block = HostBlock::Allocate(bytes);
    ASSERT_TRUE(block.ok());
    EXPECT_EQ(reinterpret_cast<uintptr_t>(block->data()) % HostBlock::kAlignment, 0);
    std::memset(block->data(), 1, bytes + HostBlock::kPadding);
  }
}

TEST(HostBlock, LargeBlocksStartAtDifferentPageOffsets) {
  std::vector<HostBlock> blocks;
  std::set<uintptr_t> offsets;
  for (int i = 0; i < 8; ++i) {
    offsets.insert(reinterpret_cast<uintptr_t>(blocks.emplace_back(*HostBlock::Allocate(4 << 20)).data()) % kPageBytes);
  }
  EXPECT_EQ(offsets.size(), blocks.size());
}

TEST(HostBlock, RefusesWhatNoMachineHas) {
  for (const size_t bytes : {size_t{1} << 60, SIZE_MAX}) {
    EXPECT_TRUE(absl::IsResourceExhausted(HostBlock::Allocate(bytes).status()));
  }
}

}  // namespace
}  // namespace heddle::os
