#include "platform/os/files.h"

#include <filesystem>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace heddle::os {
namespace {

std::string FreshDirectory() {
  const std::string path = testing::TempDir() + "/" + testing::UnitTest::GetInstance()->current_test_info()->name();
  std::filesystem::remove_all(path);
  std::filesystem::create_directories(path);
  return path;
}

TEST(Files, RoundTripsBytesAndLeavesNoTemporary) {
  const std::string directory = FreshDirectory();
  const std::string contents = std::string(10000, '\0') + "end";
  ASSERT_TRUE(WriteFile(directory + "/file", "old").ok());
  ASSERT_TRUE(WriteFile(directory + "/file", contents).ok());
  EXPECT_EQ(*ReadFile(directory + "/file"), contents);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(directory), {}), 1);
}

TEST(Files, WritesThroughLinksAndToDevices) {
  const std::string directory = FreshDirectory();
  ASSERT_TRUE(WriteFile(directory + "/target", "old").ok());
  std::filesystem::create_symlink("target", directory + "/link");
  ASSERT_TRUE(WriteFile(directory + "/link", "new").ok());
  EXPECT_EQ(*ReadFile(directory + "/target"), "new");
  EXPECT_TRUE(absl::IsResourceExhausted(WriteFile("/dev/full", "text")));
}

TEST(Files, ErrorsNameThePathAndTheCause) {
  const std::string directory = FreshDirectory();
  EXPECT_THAT(ReadFile(directory + "/absent").status().ToString(), testing::HasSubstr("absent': No such file"));
  EXPECT_THAT(ReadFile(directory).status().ToString(), testing::HasSubstr("Is a directory"));
  EXPECT_THAT(WriteFile(directory + "/no/file", "").ToString(), testing::HasSubstr("no/file': No such file"));
}

}  // namespace
}  // namespace heddle::os
