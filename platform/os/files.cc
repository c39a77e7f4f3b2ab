#include "platform/os/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"

namespace heddle::os {
namespace {

// On failure errno holds the cause.
bool WriteInPlace(const std::string& path, std::string_view contents) {
  std::FILE* file = std::fopen(path.c_str(), "wbe");
  if (file == nullptr) return false;
  const bool written = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
  return std::fclose(file) == 0 && written;
}

}  // namespace

absl::StatusOr<std::string> ReadFile(const std::string& path) {
  const auto failure = [&] { return absl::ErrnoToStatus(errno, absl::StrCat("cannot read '", path, "'")); };
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return failure();
  const absl::Cleanup close_file = [&] { close(file); };

  std::string contents;
  std::array<char, 4096> piece;
  while (const ssize_t bytes = TEMP_FAILURE_RETRY(read(file, piece.data(), piece.size()))) {
    if (bytes < 0) return failure();
    contents.append(piece.data(), bytes);
  }
  return contents;
}

absl::Status WriteFile(const std::string& path, std::string_view contents) {
  const auto failure = [&] { return absl::ErrnoToStatus(errno, absl::StrCat("cannot write '", path, "'")); };
  std::error_code error;
  if (std::filesystem::is_other(path, error)) return WriteInPlace(path, contents) ? absl::OkStatus() : failure();

  // Resolved, so that a symbolic link is written through and not replaced.
  const std::string resolved = std::filesystem::weakly_canonical(path, error);
  const std::string& destination = error ? path : resolved;
  const std::string temporary = absl::StrCat(destination, ".", gettid(), ".tmp");
  if (WriteInPlace(temporary, contents) && std::rename(temporary.c_str(), destination.c_str()) == 0) {
    return absl::OkStatus();
  }
  absl::Status status = failure();
  unlink(temporary.c_str());
  return status;
}

}  // namespace heddle::os
