#include "tools/bench/user/kernel_argument.h"

#include <set>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "platform/os/files.h"
#include "tools/bench/user/local_sizes.h"

namespace heddle::bench {
namespace {

using testing::ElementsAre;

TEST(KernelArgument, PacksValuesAsOpenClLaysThemOut) {
  EXPECT_EQ(ParseArgument("short=-2")->pattern, "\xfe\xff");
  EXPECT_EQ(ParseArgument("ulong=18446744073709551615")->pattern, std::string(8, '\xff'));
  EXPECT_EQ(ParseArgument("half=1.001")->pattern, "\x01\x3c");
  EXPECT_EQ(ParseArgument("uchar4=0x41")->pattern, "AAAA");
  EXPECT_EQ(ParseArgument("char3=65,66,67")->pattern.size(), 4);
}

TEST(KernelArgument, FillsBuffers) {
  EXPECT_EQ(ParseArgument("uchar[5]=65,66")->Contents(0), "ABABA");
  EXPECT_EQ(ParseArgument("uchar2[2]=index")->Contents(0), std::string("\0\1\2\3", 4));
  EXPECT_EQ(ParseArgument("float4[2Kx3]")->bytes(), 16 * 2048 * 3);
  const std::string random = ParseArgument("char[1K]=-2..1")->Contents(0);
  EXPECT_THAT(std::set<signed char>(random.begin(), random.end()), ElementsAre(-2, -1, 0, 1));

  const std::string path = testing::TempDir() + "/a..b";
  ASSERT_TRUE(os::WriteFile(path, "abcd").ok());
  EXPECT_EQ(ParseArgument("short[]=@" + path)->Contents(0), "abcd");
  EXPECT_FALSE(ParseArgument("short[3]=@" + path).ok());
}

TEST(KernelArgument, RefusesWhatItCannotRepresent) {
  for (const char* text : {"int", "int=", "int=1.5", "uchar=256", "uint=-1", "half=1e6", "float5=1", "float[0]",
                           "float[]", "float[4", "float[1Mx1Mx1M]", "int[4]=3..1", "local:int", "local:int[4]=0",
                           "image:float[4]", "image:double[4x4]", "sampler=cubic"}) {
    EXPECT_THAT(std::string(ParseArgument(text).status().message()), testing::HasSubstr(text));
  }
}

TEST(LikelyLocalSizes, DivideTheGlobalSize) {
  EXPECT_THAT(LikelyLocalSizes({96}), ElementsAre(Extent{1}, Extent{2}, Extent{4}, Extent{8}, Extent{16}, Extent{32}));
  EXPECT_THAT(LikelyLocalSizes({15}), ElementsAre(Extent{1}, Extent{3}, Extent{5}, Extent{15}));
  EXPECT_THAT(LikelyLocalSizes({8, 4}), ElementsAre(Extent{4, 4}, Extent{8, 2}, Extent{8, 4}));
  EXPECT_THAT(LikelyLocalSizes({2, 2}), ElementsAre(Extent{2, 2}));
}

}  // namespace
}  // namespace heddle::bench
