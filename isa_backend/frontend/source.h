#pragma once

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
};

}  // namespace heddle::frontend
