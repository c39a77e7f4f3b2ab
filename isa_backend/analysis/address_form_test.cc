#include "isa_backend/analysis/address_form.h"

#include "gtest/gtest.h"
#include "isa_backend/ir/test_ir.h"

namespace heddle::analysis {
namespace {

TEST(AddressForm, SeesNeighboursThroughExtensionsOnlyInSmallBuffers) {
  ir::TestKernel kernel(R"(
    %tripled = mul i32 %n, 3
    %next = add i32 %tripled, 2
    %wide = zext i32 %tripled to i64
    %wide_next = zext i32 %next to i64
    %first = getelementptr i16, ptr addrspace(1) %a, i64 %wide
    %third = getelementptr i16, ptr addrspace(1) %a, i64 %wide_next
    ret void)");
  const auto form = [&](const char* name, bool small_buffers) {
    return DecomposeAddress(kernel.Named(name), kernel.function().getDataLayout(), small_buffers);
  };
  EXPECT_TRUE(form("third", true).DiffersByConstant(form("first", true)));
  EXPECT_EQ(form("third", true).displacement, 4);
  EXPECT_EQ(form("third", true).terms.front(), std::pair(kernel.Named("n"), int64_t{6}));
  EXPECT_FALSE(form("third", false).DiffersByConstant(form("first", false)));
}

}  // namespace
}  // namespace heddle::analysis
