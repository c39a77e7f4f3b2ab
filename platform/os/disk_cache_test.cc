#include "platform/os/disk_cache.h"

#include <algorithm>
#include <filesystem>
#include <random>
#include <thread>
#include <vector>

#include "gtest/gtest.h"
#include "platform/os/files.h"

namespace heddle::os {
namespace {

namespace fs = std::filesystem;

DiskCache::Key KeyFor(int seed) {
  DiskCache::Key key;
  std::ranges::generate(key, std::mt19937(seed));
  return key;
}

class DiskCacheTest : public testing::Test {
 protected:
  DiskCacheTest() { fs::remove_all(directory.parent_path()); }

  std::vector<fs::path> Files() const { return {fs::directory_iterator(directory), {}}; }

  const fs::path directory = testing::TempDir() + "/new/cache";
  const DiskCache cache{directory, 1 << 20};
};

TEST_F(DiskCacheTest, KeepsValuesWhereOnlyTheUserCanSeeThem) {
  EXPECT_EQ(cache.Load(KeyFor(1)), std::nullopt);
  cache.Store(KeyFor(1), "one");
  cache.Store(KeyFor(2), "");
  EXPECT_EQ(cache.Load(KeyFor(1)), "one");
  EXPECT_EQ(cache.Load(KeyFor(2)), "");
  EXPECT_EQ(fs::status(directory).permissions(), fs::perms::owner_all);

  fs::permissions(directory, fs::perms::all);
  cache.Store(KeyFor(3), "three");
  EXPECT_EQ(cache.Load(KeyFor(1)), std::nullopt);
  EXPECT_EQ(Files().size(), 2);
}

TEST_F(DiskCacheTest, ATruncatedOrMisplacedEntryIsAMissUntilItIsStoredAgain) {
  cache.Store(KeyFor(1), "a value");
  const fs::path first = Files()[0];
  const std::string whole = *ReadFile(first);
  for (size_t size = 0; size < whole.size(); ++size) {
    ASSERT_TRUE(WriteFile(first, whole.substr(0, size)).ok());
    EXPECT_EQ(cache.Load(KeyFor(1)), std::nullopt);
  }
  fs::remove(first);
  cache.Store(KeyFor(2), "another");
  fs::rename(Files()[0], first);
  EXPECT_EQ(cache.Load(KeyFor(1)), std::nullopt);
  cache.Store(KeyFor(1), "a value");
  EXPECT_EQ(cache.Load(KeyFor(1)), "a value");
}

TEST_F(DiskCacheTest, EvictsWhatWasUsedLongestAgoAndNothingOfAnyoneElses) {
  const std::string value(20'000, 'x');
  cache.Store(KeyFor(0), value);
  ASSERT_TRUE(WriteFile(directory / "notes.txt", "mine").ok());
  for (int i = 1; i < 150; ++i) {
    for (const fs::path& file : Files()) fs::last_write_time(file, fs::last_write_time(file) - std::chrono::seconds(1));
    ASSERT_TRUE(cache.Load(KeyFor(0)));
    cache.Store(KeyFor(i), value);
    ASSERT_LE(Files().size() * value.size(), 1 << 20);
  }
  EXPECT_FALSE(cache.Load(KeyFor(1)));
  EXPECT_TRUE(cache.Load(KeyFor(140)));
  EXPECT_TRUE(fs::exists(directory / "notes.txt"));
}

TEST_F(DiskCacheTest, ReadersSeeWholeValuesWhileWritersRace) {
  cache.Store(KeyFor(1), std::string(50'000, 'a'));
  std::vector<std::jthread> threads;
  for (const char letter : {'a', 'b', 'c'}) {
    threads.emplace_back([this, letter] {
      for (int i = 0; i < 50; ++i) {
        cache.Store(KeyFor(1), std::string(50'000, letter));
        const std::string seen = cache.Load(KeyFor(1)).value_or("?");
        EXPECT_EQ(std::ranges::count(seen, seen[0]), 50'000);
      }
    });
  }
}

TEST_F(DiskCacheTest, AnUnusableDirectoryIsAnEmptyCache) {
  const DiskCache broken("/dev/null/cache", 1 << 20);
  broken.Store(KeyFor(1), "one");
  EXPECT_EQ(broken.Load(KeyFor(1)), std::nullopt);
}

}  // namespace
}  // namespace heddle::os
