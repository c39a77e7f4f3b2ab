#include "tools/compile/explanation.h"

#include <algorithm>
#include <map>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "isa_backend/compiler/explain.h"
#include "platform/base/status_macros.h"
#include "platform/os/files.h"

namespace heddle::tools {
namespace {

// What the driver finds true of most launches, with a grid that is a multiple of any tile.
absl::StatusOr<LaunchAssumptions> TypicalLaunch(const CompileRequest& request, const TargetInfo& target,
                                                const KernelAbi& abi) {
  LaunchAssumptions launch = {.global_size_multiple = {64, 64, 64},
                              .zero_offset = true,
                              .small_grid = true,
                              .small_buffers = true,
                              .whole_buffers = true,
                              .disjoint_buffers = true};
  if (request.local_size.empty()) return launch;
  Extent size = {1, 1, 1};
  std::ranges::copy(request.local_size, size.begin());
  if (Volume(size) > target.max_work_group_size || size != abi.required_local_size.value_or(size)) {
    return absl::InvalidArgumentError(
        absl::StrFormat("kernel '%s' cannot have that local size on %s", abi.name, target.name));
  }
  launch.work_dim = request.local_size.size();
  std::fill(launch.global_size_multiple.begin() + launch.work_dim, launch.global_size_multiple.end(), 1);
  if (abi.observes_groups) launch.local_size = size;
  return launch;
}

class SourceLines {
 public:
  explicit SourceLines(std::string_view standard_input) { Add("<source>", std::string(standard_input)); }

  absl::string_view At(const std::string& file, unsigned line) {
    if (!files_.contains(file)) Add(file, os::ReadFile(file).value_or(""));
    return line <= files_[file].size() ? absl::StripAsciiWhitespace(files_[file][line - 1]) : "";
  }

 private:
  void Add(const std::string& file, const std::string& text) { files_[file] = absl::StrSplit(text, '\n'); }

  std::map<std::string, std::vector<std::string>> files_;
};

// Line by line, with a count for a remark that unrolling or inlining repeats.
std::string List(const std::vector<compiler::Remark>& remarks, SourceLines& source) {
  std::map<std::pair<std::string, unsigned>, std::vector<std::pair<std::string, int>>> lines;
  for (const compiler::Remark& remark : remarks) {
    auto& counts = lines[{remark.file, remark.line}];
    const auto known = std::ranges::find(counts, remark.text, &std::pair<std::string, int>::first);
    ++(known != counts.end() ? *known : counts.emplace_back(remark.text, 0)).second;
  }
  std::string text;
  for (const auto& [place, counts] : lines) {
    const auto& [file, line] = place;
    if (line != 0) absl::StrAppendFormat(&text, "%s:%d: %s\n", file, line, source.At(file, line));
    for (const auto& [remark, count] : counts) {
      absl::StrAppendFormat(&text, "    %s%s\n", remark, count > 1 ? absl::StrFormat(" (%d times)", count) : "");
    }
  }
  return text;
}

}  // namespace

absl::StatusOr<std::string> Explain(const CompileRequest& request, const TargetInfo& target,
                                    const ProgramBinary& program, std::string_view source) {
  if (source.find('\0') < sizeof(uint64_t)) return absl::InvalidArgumentError("--explain needs OpenCL C, not a binary");
  SourceLines lines(source);
  std::vector<std::string> reports;
  for (size_t kernel = 0; kernel < program.kernels.size(); ++kernel) {
    const KernelAbi& abi = program.kernels[kernel];
    ASSIGN_OR_RETURN(const LaunchAssumptions launch, TypicalLaunch(request, target, abi));
    ASSIGN_OR_RETURN(const std::vector<compiler::Remark> remarks,
                     compiler::ExplainKernel(target, program, kernel, launch));
    const bool lacks_size = abi.observes_groups && !abi.required_local_size && !launch.local_size;
    reports.push_back(absl::StrFormat("Kernel %s on %s%s\n%s", abi.name, target.name,
                                      lacks_size ? ", for any local size; --local-size shows the code for one" : "",
                                      List(remarks, lines)));
  }
  return absl::StrJoin(reports, "\n");
}

}  // namespace heddle::tools
