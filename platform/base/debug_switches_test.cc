#include "platform/base/debug_switches.h"

#include "gtest/gtest.h"

namespace heddle {
namespace {

TEST(DebugSwitches, ReadsFlagsAndNumbers) {
  const DebugSwitches switches("dump-ir, vectors=2,,width=wide");
  EXPECT_TRUE(switches.Has("dump-ir"));
  EXPECT_FALSE(switches.Has("dump"));
  EXPECT_EQ(switches.Number("vectors"), 2);
  EXPECT_EQ(switches.Number("width"), std::nullopt);
  EXPECT_EQ(switches.Number("absent"), std::nullopt);
  EXPECT_EQ(switches.Text("width"), "wide");
  EXPECT_EQ(switches.Text("absent"), std::nullopt);
}

}  // namespace
}  // namespace heddle
