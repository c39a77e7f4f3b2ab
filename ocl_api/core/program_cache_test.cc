#include "ocl_api/core/program_cache.h"

#include <sys/stat.h>

#include <filesystem>
#include <set>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "platform/os/files.h"

namespace heddle::ocl {
namespace {

namespace fs = std::filesystem;

class ProgramCacheTest : public testing::Test {
 protected:
  ProgramCacheTest() {
    fs::remove_all(root);
    fs::create_directories(root / "far");
    fs::current_path(root);
  }

  // Dated in the past, as a header that is not being edited is. The date is the same each time.
  void WriteHeader(const fs::path& path, const std::string& text) {
    fs::create_directories((root / path).parent_path());
    ASSERT_TRUE(os::WriteFile(root / path, text).ok());
    fs::last_write_time(root / path, an_hour_ago);
  }

  // Storing an entry gives it a new inode.
  std::set<ino_t> Entries() const {
    std::set<ino_t> inodes;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(root / "cache/programs", absent)) {
      struct stat status = {};
      stat(entry.path().c_str(), &status);
      inodes.insert(status.st_ino);
    }
    return inodes;
  }

  compiler::BuildResult Build(const std::string& text, const std::string& options = "-Inear -Ifar") {
    return cache.FromSource(target, {.main = {"k.cl", text}}, options, BinaryKind::kExecutable);
  }

  std::string KernelNameFromHeader() {
    return Build("#include <name.h>\nkernel void NAME() {}").binary->kernels[0].name;
  }

  const fs::path root = testing::TempDir() + "/root";
  const fs::file_time_type an_hour_ago = fs::file_time_type::clock::now() - std::chrono::hours(1);
  const ProgramCache cache{root / "cache"};
  TargetInfo target = *compiler::FindTarget("x86-64-v2");
};

TEST_F(ProgramCacheTest, AHitGivesTheSameProgramAndLog) {
  const std::string text = "#warning mind\nkernel void k(global int* p) { printf(\"%d\", *p); }";
  const compiler::BuildResult first = Build(text);
  const std::set<ino_t> entries = Entries();
  const compiler::BuildResult second = Build(text);
  EXPECT_EQ(entries.size(), 1);
  EXPECT_EQ(Entries(), entries);
  EXPECT_TRUE(*second.binary == *first.binary);
  EXPECT_THAT(second.log, testing::HasSubstr("mind"));
}

TEST_F(ProgramCacheTest, EveryInputIsPartOfTheKey) {
  const std::string text = "kernel void k() {}";
  Build(text);
  Build(text + " ");
  Build(text, "-DX");
  cache.FromSource(target, {.main = {"k.cl", text}}, "-DX", BinaryKind::kObject);
  cache.FromSource(target, {{"k.cl", text}, {{"h.h", ""}}}, "-DX", BinaryKind::kObject);
  target = *compiler::FindTarget("x86-64-v3");
  Build(text);
  EXPECT_EQ(Entries().size(), 6);
}

TEST_F(ProgramCacheTest, NoticesAHeaderThatChangesIsShadowedOrIsFoundFromElsewhere) {
  WriteHeader("far/name.h", "#define NAME a");
  EXPECT_EQ(KernelNameFromHeader(), "a");
  EXPECT_EQ(Entries().size(), 1);
  WriteHeader("far/name.h", "#define NAME b");
  EXPECT_EQ(KernelNameFromHeader(), "b");
  fs::create_directories(root / "near");
  EXPECT_EQ(KernelNameFromHeader(), "b");
  WriteHeader("near/name.h", "#define NAME c");
  EXPECT_EQ(KernelNameFromHeader(), "c");
  WriteHeader("other/near/name.h", "#define NAME d");
  fs::current_path(root / "other");
  EXPECT_EQ(KernelNameFromHeader(), "d");
}

TEST_F(ProgramCacheTest, KeepsNoFailureNothingDatedAndNothingFromAFreshHeader) {
  EXPECT_FALSE(Build("junk").binary.ok());
  EXPECT_TRUE(Build("constant char built[] = __TIME__;").binary.ok());
  ASSERT_TRUE(os::WriteFile("far/name.h", "#define NAME a").ok());
  EXPECT_EQ(KernelNameFromHeader(), "a");
  EXPECT_TRUE(Entries().empty());
}

TEST_F(ProgramCacheTest, KeepsEachVariantOfEachKernel) {
  const ProgramBinary program = *Build("kernel void a(global int* p, int n) { *p = n; } kernel void b() {}").binary;
  const auto generate = [&](size_t kernel, uint64_t n) {
    const LaunchAssumptions assumed = {.integer_arguments = {{1, n}}};
    return *cache.GenerateKernel(target, program, ProgramCache::DigestOf(program.bitcode), kernel,
                                 kernel == 0 ? assumed : LaunchAssumptions{});
  };
  const KernelCode first = generate(0, 5);
  EXPECT_FALSE(generate(0, 6) == first);
  EXPECT_FALSE(generate(1, 5) == first);
  const std::set<ino_t> entries = Entries();
  EXPECT_TRUE(generate(0, 5) == first);
  EXPECT_EQ(entries.size(), 4);
  EXPECT_EQ(Entries(), entries);
}

}  // namespace
}  // namespace heddle::ocl
