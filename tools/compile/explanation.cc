#include "tools/compile/explanation.h"

#include <algorithm>
#include <map>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "isa_backend/abi/image.h"
#include "isa_backend/compiler/explain.h"
#include "ocl_api/core/assumptions.h"
#include "platform/base/status_macros.h"
#include "platform/os/files.h"

namespace heddle::tools {
namespace {

// Makes the global size a multiple of any tile.
constexpr uint64_t kGroupsAlongSide = 64;

// The driver specialises for formats and samplers, so a report has to pick some.
constexpr TexelFormat kRgba8 = {.sources = {0, 1, 2, 3}, .channel_bits = 8, .texel_bytes = 4};
constexpr uint32_t kNearestSampler = kAddressClampToEdge | kFilterNearest;

void AssumeImages(const TargetInfo& target, const KernelAbi& abi, LaunchAssumptions& launch) {
  for (uint32_t index = 0; index < abi.arguments.size(); ++index) {
    const ArgumentKind kind = abi.arguments[index].kind;
    if (kind == ArgumentKind::kSampler) launch.formats_and_samplers.emplace_back(index, kNearestSampler);
    if (kind != ArgumentKind::kImage) continue;
    launch.formats_and_samplers.emplace_back(index, kRgba8.Pack());
    launch.hardware_images = target.architecture == Architecture::kIntelGen;
  }
}

// What the driver would assume after an ordinary launch.
absl::StatusOr<LaunchAssumptions> TypicalLaunch(const CompileRequest& request, const TargetInfo& target,
                                                const KernelAbi& abi) {
  const std::vector<uint64_t>& sides = request.local_size;
  Extent size = {1, 1, 1};
  std::ranges::copy(sides, size.begin());
  if (!sides.empty() && (Volume(size) > target.max_work_group_size || size != abi.required_local_size.value_or(size))) {
    return absl::InvalidArgumentError(
        absl::StrFormat("kernel '%s' cannot have that local size on %s", abi.name, target.name));
  }
  LaunchHeader header = {.work_dim = static_cast<uint32_t>(sides.size())};
  for (size_t d = 0; d < (sides.empty() ? size.size() : sides.size()); ++d) {
    header.local_size[d] = size[d];
    header.global_size[d] = size[d] * kGroupsAlongSide;
  }
  LaunchAssumptions launch = ocl::TypicalOf(ocl::ShapeOf(abi, header, {}));
  if (sides.empty()) launch.local_size.reset();
  AssumeImages(target, abi, launch);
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
