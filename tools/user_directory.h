#pragma once

#include <cstdlib>
#include <filesystem>
#include <system_error>

namespace heddle::tools {

// `bazel run` starts a tool in its runfiles tree. This goes back to where the user was, so that relative paths work.
inline void EnterUserDirectory() {
  const char* directory = std::getenv("BUILD_WORKING_DIRECTORY");
  std::error_code error;
  // A script that Bazel runs passes the variable on, and may have chosen another directory on purpose.
  if (directory != nullptr && std::filesystem::current_path(error).parent_path().extension() == ".runfiles") {
    std::filesystem::current_path(directory, error);
  }
}

}  // namespace heddle::tools
