// heddlec, the offline compiler.

#include <elf.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "isa_backend/abi/container.h"
#include "isa_backend/compiler/compiler.h"
#include "platform/base/status_macros.h"
#include "platform/base/version.h"
#include "platform/os/files.h"
#include "tools/compile/command_line.h"
#include "tools/user_directory.h"

namespace heddle::tools {
namespace {

absl::Status Print(std::string_view text) {
  const bool written = std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  return written ? absl::OkStatus() : absl::ErrnoToStatus(errno, "cannot write to standard output");
}

absl::StatusOr<ProgramBinary> BuildInput(const CompileRequest& request, const TargetInfo& target) {
  ASSIGN_OR_RETURN(std::string contents, os::ReadFile(request.input_path == "-" ? "/dev/stdin" : request.input_path));
  compiler::BuildResult result;
  if (contents.starts_with(ELFMAG)) {
    ASSIGN_OR_RETURN(const ProgramBinary binary, ReadContainer(contents));
    if (binary.architecture != target.architecture) {
      return absl::InvalidArgumentError(absl::StrCat("the binary is for another kind of device than ", target.name));
    }
    result = compiler::Rebuild(target, binary, request.build_options);
  } else {
    result = compiler::Build(target, {.main = {request.input_path, std::move(contents)}}, request.build_options);
  }
  std::fputs(result.log.c_str(), stderr);
  if (!result.binary.ok() && !result.log.empty()) {
    return absl::FailedPreconditionError(absl::StrCat("cannot compile '", request.input_path, "'"));
  }
  return std::move(result.binary);
}

absl::StatusOr<std::string> Emit(CompileRequest::Output output, const TargetInfo& target, ProgramBinary program) {
  switch (output) {
    case CompileRequest::Output::kAssembly:
      return compiler::ListKernels(target, program, compiler::Listing::kAssembly);
    case CompileRequest::Output::kLlvm:
      return compiler::ListKernels(target, program, compiler::Listing::kLlvm);
    case CompileRequest::Output::kBinary:
      RETURN_IF_ERROR(compiler::AddNativeCode(target, program));
      return WriteContainer(program);
  }
}

absl::Status Compile(const CompileRequest& request, const TargetInfo& target) {
  if (std::error_code absent; std::filesystem::equivalent(request.input_path, request.output_path, absent)) {
    return absl::InvalidArgumentError(absl::StrCat("the output would overwrite the input, '", request.input_path, "'"));
  }
  ASSIGN_OR_RETURN(ProgramBinary program, BuildInput(request, target));
  ASSIGN_OR_RETURN(const std::string output, Emit(request.output, target, std::move(program)));
  return request.output_path == "-" ? Print(output) : os::WriteFile(request.output_path, output);
}

absl::Status Run(std::span<const std::string_view> arguments) {
  ASSIGN_OR_RETURN(const CompileRequest request, ParseCommandLine(arguments));
  using Action = CompileRequest::Action;
  if (request.action == Action::kHelp) return Print(kCompileUsage);
  if (request.action == Action::kVersion) return Print(absl::StrCat("heddlec ", kVersion, "\n"));
  if (request.action == Action::kListDevices) return Print(absl::StrJoin(compiler::TargetNames(), "\n") + "\n");
  ASSIGN_OR_RETURN(const TargetInfo target, compiler::FindTarget(request.device));
  return request.action == Action::kListIntrinsics ? Print(compiler::ListIntrinsics(target)) : Compile(request, target);
}

}  // namespace
}  // namespace heddle::tools

int main(int argc, char** argv) {
  heddle::tools::EnterUserDirectory();
  const absl::Status status = heddle::tools::Run(std::vector<std::string_view>(argv + 1, argv + argc));
  if (status.ok()) return EXIT_SUCCESS;
  std::fprintf(stderr, "heddlec: error: %s\n", std::string(status.message()).c_str());
  return EXIT_FAILURE;
}
