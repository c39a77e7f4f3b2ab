#include "isa_backend/cpu/vectoriser/linear_flow.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "isa_backend/ir/test_ir.h"

namespace heddle::cpu {
namespace {

using ::testing::ElementsAre;

struct Planned : ir::TestKernel {
  Planned(const std::string& body, const char* divergent_block) : TestKernel("%c = icmp eq i32 %n, 0\n" + body) {
    divergence.AddDivergentBranch(Block(divergent_block));
    plan = LineariseFlow(order, divergence, [](const llvm::BasicBlock& block) { return block.getName() == "heavy"; });
  }

  unsigned Index(const char* block) { return order.IndexOf(Block(block)); }
  const LinearNode& Node(const char* block) { return plan[Index(block)]; }

  analysis::BlockOrder order{function()};
  analysis::Divergence divergence{order};
  std::vector<LinearNode> plan;
};

TEST(LinearFlow, KeepsAUniformBranchInsideADivergentOne) {
  Planned flow(R"(
      br i1 %c, label %inside, label %join
    inside:
      br i1 %c, label %heavy, label %light
    heavy:
      br label %join
    light:
      br label %join
    join:
      ret void)",
               "entry");
  EXPECT_THAT(flow.Node("entry").next, ElementsAre(flow.Index("inside")));
  EXPECT_EQ(flow.Node("inside").skip_to, flow.Index("join"));
  EXPECT_THAT(flow.Node("inside").next, ElementsAre(flow.Index("heavy"), flow.Index("light")));
  EXPECT_EQ(flow.Node("heavy").skip_to, std::nullopt);
  EXPECT_EQ(flow.Node("heavy").mask_source, flow.Index("inside"));
  EXPECT_EQ(flow.Node("join").mask_source, flow.Index("entry"));
}

TEST(LinearFlow, LanesThatLeaveALoopWaitForTheOthers) {
  Planned flow(R"(
      br label %header
    header:
      br i1 %c, label %exit, label %heavy
    heavy:
      br label %header
    exit:
      ret void)",
               "header");
  const unsigned continuation = flow.order.ContinuationOf(*flow.order.loops().begin());
  EXPECT_THAT(flow.Node("header").next, ElementsAre(flow.Index("heavy")));
  EXPECT_EQ(flow.Node("heavy").skip_to, continuation);
  EXPECT_THAT(flow.plan[continuation].next, ElementsAre(flow.Index("exit")));
  EXPECT_EQ(flow.Node("exit").mask_source, flow.Index("entry"));
}

}  // namespace
}  // namespace heddle::cpu
