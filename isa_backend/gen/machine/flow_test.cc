#include "isa_backend/gen/machine/flow.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace heddle::gen::machine {
namespace {

using testing::ElementsAre;

Program WithExits(const std::vector<Exit>& exits) {
  Program program(hw::kGen9, 16);
  for (const Exit& exit : exits) program.blocks.push_back({.exit = exit});
  return program;
}

TEST(FlowTest, AUniformBranchIsMaskedOnlyIfItWouldJumpOverWaitingLanes) {
  Program program = WithExits({{.targets = {1, 4}, .is_masked = true}, {{2, 3}}, {{3, 5}}, {{4}}, {{5}}, {}});
  MaskExits(program);
  EXPECT_FALSE(program.blocks[1].exit.is_masked);
  EXPECT_TRUE(program.blocks[2].exit.is_masked);
  EXPECT_THAT(NextJoins(program), ElementsAre(4, 4, 4, 4, 5, std::nullopt));
}

TEST(FlowTest, LanesThatLeftInAnEarlierIterationCount) {
  Program program = WithExits({{{1}}, {{2, 6}}, {.targets = {3, 5}, .is_masked = true}, {{1}}, {{5}}, {{6}}, {}});
  program.loops = {{.first = 1, .last = 3, .is_divergent = true}};
  MaskExits(program);
  EXPECT_TRUE(program.blocks[1].exit.is_masked);
  EXPECT_FALSE(program.blocks[3].exit.is_masked);
}

}  // namespace
}  // namespace heddle::gen::machine
