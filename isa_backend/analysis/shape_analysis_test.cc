#include "isa_backend/analysis/shape_analysis.h"

#include "gtest/gtest.h"
#include "isa_backend/ir/test_ir.h"

namespace heddle::analysis {
namespace {

// Sixteen lanes along x, aligned, in four rows.
Shape Seed(ir::Primitive primitive, const llvm::CallInst& call) {
  if (primitive != ir::Primitive::kGlobalId) return Shape::Uniform();
  if (ir::LiteralOperand(call) == 0) return {Stride::Exact(1, 4), Stride::Exact(0, 4)};
  return {Stride::Exact(0), Stride::Exact(1)};
}

struct Analysed : ir::TestKernel {
  explicit Analysed(const std::string& body) : TestKernel(body) {}

  Stride Lanes(const char* name) { return shapes.ShapeOf(Named(name)).lanes(); }
  Stride Parts(const char* name) { return shapes.ShapeOf(Named(name)).parts(); }

  BlockOrder order{function()};
  ShapeAnalysis shapes{order, {16, 4}, Seed};
};

TEST(Shapes, FollowAddressArithmeticAlongBothAxes) {
  Analysed kernel(R"(
    %row = mul i64 %y, 100
    %index = sub i64 %row, %x
    %address = getelementptr float, ptr addrspace(1) %a, i64 %index
    %in_row = getelementptr float, ptr addrspace(1) %a, i64 %row
    %shared = load float, ptr addrspace(1) %in_row
    ret void)");
  EXPECT_EQ(kernel.Lanes("address"), Stride::Exact(-4));
  EXPECT_EQ(kernel.Parts("address"), Stride::Exact(400));
  EXPECT_TRUE(kernel.Lanes("shared").IsUniform());
  EXPECT_FALSE(kernel.Parts("shared").step);
}

TEST(Shapes, AnExtensionKeepsTheStepInTheLowBitsOnly) {
  Analysed kernel(R"(
    %narrow = trunc i64 %x to i32
    %moved = add i32 %narrow, %n
    %wide = zext i32 %moved to i64
    %again = trunc i64 %wide to i32
    ret void)");
  EXPECT_EQ(kernel.Lanes("wide").step, 1);
  EXPECT_EQ(kernel.Lanes("wide").valid_bits, 32);
  EXPECT_TRUE(kernel.Lanes("again").IsExact());
}

TEST(Shapes, AlignmentMakesQuotientsUniform) {
  Analysed kernel(R"(
    %quotient = udiv i64 %x, 48
    %remainder = urem i64 %x, 48
    %whole_vectors = icmp ult i64 %x, 64
    %part_of_one = icmp ult i64 %x, 65
    %moved = add i64 %x, 1
    %unaligned = udiv i64 %moved, 48
    ret void)");
  EXPECT_TRUE(kernel.Lanes("quotient").IsUniform());
  EXPECT_TRUE(kernel.Lanes("remainder").IsExact());
  EXPECT_TRUE(kernel.Lanes("whole_vectors").IsUniform());
  EXPECT_FALSE(kernel.Lanes("part_of_one").IsUniform());
  EXPECT_EQ(kernel.Lanes("unaligned"), Stride::Guess(0));
}

TEST(Shapes, AClampIsOnlyGuessedToKeepItsStep) {
  Analysed kernel("%clamped = call i64 @llvm.smin.i64(i64 %x, i64 99)\n ret void");
  EXPECT_EQ(kernel.Lanes("clamped"), Stride::Guess(1));
}

TEST(Divergence, PhisVaryOnlyWhereLanesJoin) {
  Analysed kernel(R"(
      %some = icmp eq i64 %x, 3
      br i1 %some, label %inside, label %outer_join
    inside:
      %all = icmp eq i32 %n, 3
      br i1 %all, label %side, label %inner_join
    side:
      br label %inner_join
    inner_join:
      %same = phi i32 [1, %inside], [2, %side]
      br label %outer_join
    outer_join:
      %differs = phi i32 [0, %entry], [%same, %inner_join]
      ret void)");
  EXPECT_TRUE(kernel.Lanes("same").IsUniform());
  EXPECT_FALSE(kernel.Lanes("differs").step);
  EXPECT_FALSE(kernel.shapes.divergence().IsConvergent(kernel.Block("inner_join")));
  EXPECT_TRUE(kernel.shapes.divergence().IsConvergent(kernel.Block("outer_join")));
}

TEST(Divergence, ACounterIsUniformInItsLoopButNotAfterLanesLeaveAtDifferentTimes) {
  Analysed kernel(R"(
      br label %loop
    loop:
      %counter = phi i64 [0, %entry], [%next, %loop]
      %next = add i64 %counter, 1
      %again = icmp ne i64 %next, %x
      br i1 %again, label %loop, label %exit
    exit:
      %last = phi i64 [%next, %loop]
      ret void)");
  EXPECT_TRUE(kernel.Lanes("next").IsUniform());
  EXPECT_FALSE(kernel.Lanes("last").step);
  EXPECT_TRUE(kernel.shapes.divergence().IsDivergent(kernel.order.loops().getLoopFor(kernel.Block("loop"))));
}

}  // namespace
}  // namespace heddle::analysis
