#include "platform/os/disk_cache.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <tuple>
#include <vector>

#include "absl/strings/escaping.h"
#include "platform/os/files.h"

namespace heddle::os {
namespace {

namespace fs = std::filesystem;

constexpr size_t kChecksumBytes = 4;
// Small entries count as this much, which bounds their number and so the time that trimming takes.
constexpr uint64_t kMinCharge = 16 << 10;
// Trimming frees a quarter of the capacity, and comes on average after each 32nd of it is stored.
constexpr uint64_t kFreedShare = 4;
constexpr uint64_t kTrimsPerCapacity = 32;

std::string ChecksumOf(const DiskCache::Key& key, std::string_view value) {
  const uint32_t crc =
      crc32_z(crc32_z(0, key.data(), key.size()), reinterpret_cast<const Bytef*>(value.data()), value.size());
  return {reinterpret_cast<const char*>(&crc), kChecksumBytes};
}

// Writing past this limit would kill the host with SIGXFSZ.
uint64_t LargestFile() {
  rlimit limit = {};
  getrlimit(RLIMIT_FSIZE, &limit);
  return limit.rlim_cur;
}

// An entry, or the temporary file of a writer that was killed.
bool IsOurs(const std::string& name) {
  return std::min(name.find_first_not_of("0123456789abcdef"), name.size()) == 2 * sizeof(DiskCache::Key);
}

}  // namespace

std::string DiskCache::PathOf(const Key& key) const {
  return directory_ + "/" + absl::BytesToHexString({reinterpret_cast<const char*>(key.data()), key.size()});
}

bool DiskCache::IsPrivate() const {
  struct stat status = {};
  return stat(directory_.c_str(), &status) == 0 && status.st_uid == geteuid() &&
         (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

std::optional<std::string> DiskCache::Load(const Key& key) const {
  if (!IsPrivate()) return std::nullopt;
  const std::string path = PathOf(key);
  std::string entry = ReadFile(path).value_or("");
  if (entry.size() < kChecksumBytes) return std::nullopt;
  const size_t size = entry.size() - kChecksumBytes;
  if (!entry.ends_with(ChecksumOf(key, std::string_view(entry).substr(0, size)))) return std::nullopt;
  utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  entry.resize(size);
  return entry;
}

void DiskCache::Store(const Key& key, std::string_view value) const {
  if (value.size() > capacity_bytes_ / kFreedShare || value.size() + kChecksumBytes > LargestFile()) return;
  if (!IsPrivate()) {
    std::error_code error;
    fs::create_directories(fs::path(directory_).parent_path(), error);
    mkdir(directory_.c_str(), S_IRWXU);
    if (!IsPrivate()) return;
  }
  WriteFile(PathOf(key), std::string(value) + ChecksumOf(key, value)).IgnoreError();

  // The key serves as a random number, so that processes need share no count.
  uint64_t draw = 0;
  std::memcpy(&draw, key.data(), sizeof draw);
  if (draw % (capacity_bytes_ / kTrimsPerCapacity) < std::max(value.size(), kMinCharge)) Trim();
}

void DiskCache::Trim() const {
  std::vector<std::tuple<int64_t, uint64_t, fs::path>> entries;  // Last use, charge and path.
  std::error_code error;
  for (fs::directory_iterator file(directory_, error); file != fs::directory_iterator(); file.increment(error)) {
    struct stat status = {};
    if (!IsOurs(file->path().filename()) || stat(file->path().c_str(), &status) != 0) continue;
    entries.emplace_back(status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec,
                         std::max<uint64_t>(status.st_size, kMinCharge), file->path());
  }
  std::ranges::sort(entries, std::greater());
  uint64_t total = 0;
  for (const auto& [last_use, charge, path] : entries) {
    total += charge;
    if (total > capacity_bytes_ - capacity_bytes_ / kFreedShare) unlink(path.c_str());
  }
}

}  // namespace heddle::os
