#include "platform/elf/elf_file.h"

#include <fstream>
#include <iterator>

#include "gtest/gtest.h"

namespace heddle::elf {
namespace {

const File kSample = {
    .type = ET_REL, .machine = EM_X86_64, .sections = {{".one", "abc"}, {".empty", ""}, {".note", "last", SHT_NOTE}}};

TEST(ElfFile, RoundTrips) {
  const std::string bytes = Write(kSample);
  EXPECT_TRUE(bytes.ends_with("last"));
  const absl::StatusOr<File> file = Read(bytes);
  ASSERT_TRUE(file.ok());
  EXPECT_EQ(file->type, ET_REL);
  EXPECT_EQ(file->machine, EM_X86_64);
  EXPECT_EQ(file->sections, kSample.sections);
  EXPECT_EQ(file->Find(".absent"), nullptr);
}

TEST(ElfFile, ReadsWhatTheLinkerWrote) {
  std::ifstream self("/proc/self/exe");
  const std::string bytes(std::istreambuf_iterator<char>(self), {});
  const absl::StatusOr<File> file = Read(bytes);
  ASSERT_TRUE(file.ok());
  EXPECT_NE(file->Find(".rodata")->contents.find("a string in this very test"), std::string_view::npos);
  EXPECT_EQ(file->Find(".bss")->contents, "");
}

TEST(ElfFile, RefusesTruncationAndStaysInsideDamagedFiles) {
  const std::string bytes = Write(kSample);
  for (size_t at = 0; at < bytes.size(); ++at) {
    EXPECT_FALSE(Read(bytes.substr(0, at)).ok()) << at;
    std::string damaged = bytes;
    damaged[at] = '\xff';
    const File file = Read(damaged).value_or(File{});
    for (const Section& section : file.sections) EXPECT_LE(section.contents.end(), std::string_view(damaged).end());
  }
}

}  // namespace
}  // namespace heddle::elf
