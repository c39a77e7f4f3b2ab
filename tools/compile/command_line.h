#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace heddle::tools {

struct CompileRequest {
  enum class Action { kCompile, kHelp, kVersion, kListDevices, kListIntrinsics };
  enum class Output { kBinary, kAssembly, kLlvm, kSpirv, kIsa, kZebin, kExplanation };

  struct Dependencies {
    std::string path;
    std::string target;  // The default is the output.
    bool is_wanted = false;
    bool has_phony_headers = false;
  };

  Action action = Action::kCompile;
  Output output = Output::kBinary;
  std::string device = "host";
  std::string input_path;        // "-" is standard input.
  std::string output_path;       // "-" is standard output.
  std::string build_options;     // As clBuildProgram takes them.
  std::string output_directory;  // To be made if it is missing.
  std::string kernel;            // The only one to keep.
  std::string assembly_path;     // Of code to put in place of the kernel's.
  bool statistics = false;
  std::vector<uint64_t> local_size;  // For an explanation.
  Dependencies dependencies;
};

extern const char kCompileUsage[];

// Takes the arguments after the program's name.
absl::StatusOr<CompileRequest> ParseCommandLine(std::span<const std::string_view> arguments);

}  // namespace heddle::tools
