#include "tools/compile/command_line.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "platform/base/status_macros.h"
#include "tools/build_option.h"

namespace heddle::tools {

const char kCompileUsage[] = R"(usage: heddlec [OPTION]... FILE -o OUTPUT

Compiles an OpenCL C file ahead of time. FILE may also be SPIR-V, a binary from an earlier run, or - for standard input.

  -o OUTPUT          where to write; - is standard output, the default for text
  --device=NAME      what to compile for (default: host)
  --emit=binary      a program for clCreateProgramWithBinary (default)
  --emit=asm         the device's assembly
  --emit=llvm        optimised LLVM IR
  --emit=spirv       a SPIR-V 1.4 module for clCreateProgramWithIL
  --kernel=NAME      leave out the other kernels
  --explain          write a report, by source line, of each kernel's vector width, gathers, spills and barrier state
  --local-size=SIZE  the local size that the report assumes, such as 256 or 16x16
  -MD                also write a dependency file; -MF FILE, -MT TARGET and -MP work as for a C compiler
  -D NAME[=VALUE]    define a macro
  -I DIRECTORY       search there for included files
  -cl-std=CL3.0, -cl-fast-relaxed-math, -Werror, -w, ...
                     any other option of clBuildProgram

  --list-devices     print the names that --device takes
  --list-intrinsics  print how each builtin is lowered for the device
  --version          print the version
  --help             print this

For Intel GPUs, FILE may also be assembly (*.asm), raw instructions (*.isa) or a zebin, and there are:

  --emit=isa         the raw instructions of one kernel
  --emit=zebin       a program for Intel's own driver
  --asm=FILE         in a binary or a zebin, put this assembly in place of the kernel's code
  --stats            print each kernel's width, instructions, registers and spills to standard error

  heddlec compile -file FILE -device NAME [-options OPTIONS] [-output NAME] [-out_dir DIR] [-output_no_suffix] [-q]
                     write a zebin, as ocloc does
)";

namespace {

using Action = CompileRequest::Action;
using Output = CompileRequest::Output;

constexpr std::pair<std::string_view, Action> kActions[] = {
    {"--help", Action::kHelp},
    {"-h", Action::kHelp},
    {"--version", Action::kVersion},
    {"--list-devices", Action::kListDevices},
    {"--list-intrinsics", Action::kListIntrinsics},
};

constexpr std::pair<std::string_view, Output> kOutputs[] = {{"binary", Output::kBinary}, {"asm", Output::kAssembly},
                                                            {"llvm", Output::kLlvm},     {"isa", Output::kIsa},
                                                            {"spirv", Output::kSpirv},   {"zebin", Output::kZebin}};

constexpr std::string_view kOptionsWithValue[] = {"--device", "--emit", "--kernel", "--asm", "--local-size",
                                                  "-MF",      "-MT",    "-o",       "-D",    "-I"};

absl::Status SetLocalSize(const std::string& text, CompileRequest& request) {
  request.local_size.clear();
  for (const absl::string_view word : absl::StrSplit(text, 'x')) {
    uint32_t side = 0;
    if (!absl::SimpleAtoi(word, &side) || side == 0 || side > UINT16_MAX || request.local_size.size() == 3)
      return absl::InvalidArgumentError(
          absl::StrFormat("--local-size takes a size such as 256 or 16x16, not '%s'", text));
    request.local_size.push_back(side);
  }
  return absl::OkStatus();
}

// Returns false if the word is no option that stands alone.
bool SetFlag(std::string_view word, CompileRequest& request) {
  if (word == "--stats") {
    request.statistics = true;
  } else if (word == "--explain") {
    request.output = Output::kExplanation;
  } else if (word == "-MD" || word == "-MMD") {
    request.dependencies.is_wanted = true;
  } else if (word == "-MP") {
    request.dependencies.has_phony_headers = true;
  } else {
    return false;
  }
  return true;
}

absl::Status SetOption(std::string_view option, std::string_view value, CompileRequest& request) {
  if (value.empty()) return absl::InvalidArgumentError(absl::StrFormat("%s needs a value", option));
  if (option == "--device") {
    request.device = value;
  } else if (option == "-o") {
    request.output_path = value;
  } else if (option == "--kernel") {
    request.kernel = value;
  } else if (option == "--asm") {
    request.assembly_path = value;
  } else if (option == "--local-size") {
    return SetLocalSize(std::string(value), request);
  } else if (option == "-MF") {
    request.dependencies.path = value;
    request.dependencies.is_wanted = true;
  } else if (option == "-MT") {
    request.dependencies.target = value;
  } else if (option == "--emit") {
    const auto* found = std::ranges::find(kOutputs, value, [](const auto& entry) { return entry.first; });
    if (found == std::end(kOutputs)) {
      return absl::InvalidArgumentError(
          absl::StrFormat("--emit takes binary, asm, llvm, spirv, isa or zebin, not '%s'", value));
    }
    request.output = found->second;
  } else {
    AppendBuildOption(std::string(option).append(value), request.build_options);
  }
  return absl::OkStatus();
}

// Removes one option, with its value, or one file name from the front of `arguments`.
absl::Status TakeArgument(std::span<const std::string_view>& arguments, CompileRequest& request) {
  const auto take = [&] { return std::exchange(arguments, arguments.subspan(1)).front(); };
  const std::string_view word = take();
  for (const auto& [name, action] : kActions) {
    if (word != name) continue;
    request.action = action;
    return absl::OkStatus();
  }
  if (SetFlag(word, request)) return absl::OkStatus();
  for (const std::string_view option : kOptionsWithValue) {
    if (word == option) return SetOption(option, arguments.empty() ? "" : take(), request);
    const std::string prefix = std::string(option) + (option.starts_with("--") ? "=" : "");
    if (word.starts_with(prefix)) return SetOption(option, word.substr(prefix.size()), request);
  }
  if (word.starts_with("--")) return absl::InvalidArgumentError(absl::StrFormat("unknown option '%s'", word));
  if (word.starts_with('-') && word != "-") {
    AppendBuildOption(std::string(word), request.build_options);
  } else if (request.input_path.empty()) {
    request.input_path = word;
  } else {
    return absl::InvalidArgumentError(absl::StrFormat("two input files, '%s' and '%s'", request.input_path, word));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<CompileRequest> ParseCommandLine(std::span<const std::string_view> arguments) {
  CompileRequest request;
  while (!arguments.empty()) RETURN_IF_ERROR(TakeArgument(arguments, request));
  if (request.action != Action::kCompile) return request;

  if (request.input_path.empty()) return absl::InvalidArgumentError("no input file; --help explains the usage");
  if (!request.assembly_path.empty() && request.output != Output::kBinary && request.output != Output::kZebin)
    return absl::InvalidArgumentError("--asm needs --emit=binary or --emit=zebin");
  if (!request.local_size.empty() && request.output != Output::kExplanation)
    return absl::InvalidArgumentError("--local-size needs --explain");
  if (request.output_path.empty()) {
    if (request.output != Output::kAssembly && request.output != Output::kLlvm &&
        request.output != Output::kExplanation)
      return absl::InvalidArgumentError("no output file; name one with -o");
    request.output_path = "-";
  }
  if (request.dependencies.is_wanted && request.dependencies.path.empty()) {
    if (request.output_path == "-") return absl::InvalidArgumentError("-MD needs -o or -MF");
    request.dependencies.path = std::filesystem::path(request.output_path).replace_extension(".d");
  }
  return request;
}

}  // namespace heddle::tools
