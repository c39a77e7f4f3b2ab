#include "platform/os/build_id.h"

#include "gtest/gtest.h"
#include "platform/elf/elf_file.h"
#include "platform/os/files.h"

namespace heddle::os {
namespace {

TEST(BuildId, IsTheOneInTheFile) {
  const std::string self = *ReadFile("/proc/self/exe");
  const std::string_view note = elf::Read(self)->Find(".note.gnu.build-id")->contents;
  EXPECT_EQ(OwnBuildId(), note.substr(sizeof(Elf64_Nhdr) + sizeof "GNU"));
}

}  // namespace
}  // namespace heddle::os
