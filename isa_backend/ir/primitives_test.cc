#include "isa_backend/ir/primitives.h"

#include "gtest/gtest.h"
#include "isa_backend/ir/test_ir.h"

namespace heddle::ir {
namespace {

TEST(Primitives, AreRecognisedWithTheirLiteral) {
  TestKernel kernel("ret void");
  EXPECT_EQ(CalledPrimitive(*kernel.Named("y")), Primitive::kGlobalId);
  EXPECT_EQ(LiteralOperand(*kernel.Named("y")), 1);
  EXPECT_EQ(AsPrimitive(kernel.function()), std::nullopt);
}

TEST(Primitives, IdsMayMoveButBarriersMayNot) {
  TestKernel kernel("ret void");
  llvm::IRBuilder<> builder(kernel.Block("entry")->getTerminator());
  const llvm::CallInst* id = CallPrimitive(builder, Primitive::kLocalId, 2);
  const llvm::CallInst* barrier = CallPrimitive(builder, Primitive::kBarrier, 1);
  EXPECT_TRUE(id->doesNotAccessMemory() && !id->isConvergent());
  EXPECT_TRUE(barrier->mayWriteToMemory() && barrier->isConvergent());
  EXPECT_TRUE(kernel.IsValid());
}

}  // namespace
}  // namespace heddle::ir
