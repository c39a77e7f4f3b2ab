#pragma once

#include <functional>
#include <string>
#include <vector>

namespace heddle::frontend {

struct SourceFile {
  std::string name;  // What diagnostics show and #include finds.
  std::string text;
};

struct Source {
  SourceFile main;
  std::vector<SourceFile> headers;  // clCompileProgram's embedded headers.
  // If set, hears of every path that the preprocessor looks for on the disk.
  std::function<void(const std::string& path, bool exists)> on_disk_lookup;
};

}  // namespace heddle::frontend
