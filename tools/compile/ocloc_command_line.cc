#include "tools/compile/ocloc_command_line.h"

#include <filesystem>
#include <map>

#include "absl/strings/str_format.h"
#include "gpu_hw/product.h"

namespace heddle::tools {
namespace {

const char* SuffixFor(const hw::Generation& generation) {
  if (generation.id == hw::GenerationId::kGen8) return "_Gen8core.bin";
  if (generation.id == hw::GenerationId::kGen11) return "_Gen11lp.bin";
  if (&generation == &hw::kGen9Lp) return "_Gen9lp.bin";
  return generation.id == hw::GenerationId::kGen9 ? "_Gen9core.bin" : "_Gen12LPlp.bin";
}

}  // namespace

absl::StatusOr<CompileRequest> ParseOclocCommandLine(std::span<const std::string_view> arguments) {
  std::map<std::string_view, std::string> values = {{"-file", ""},   {"-device", ""},  {"-options", ""},
                                                    {"-output", ""}, {"-out_dir", ""}, {"--format", "zebin"}};
  bool has_suffix = true;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string_view word = arguments[i];
    if (word == "-output_no_suffix") {
      has_suffix = false;
    } else if (values.contains(word)) {
      if (++i == arguments.size()) return absl::InvalidArgumentError(absl::StrFormat("%s needs a value", word));
      values[word] = arguments[i];
    } else if (word != "-q") {
      return absl::InvalidArgumentError(
          absl::StrFormat("'%s' is not among the options of ocloc that heddlec takes", word));
    }
  }
  if (values["-file"].empty()) return absl::InvalidArgumentError("no input file; name one with -file");
  if (values["--format"] != "zebin") return absl::InvalidArgumentError("--format takes only zebin");
  const hw::Product* product = hw::FindProduct(values["-device"]);
  if (!product)
    return absl::InvalidArgumentError(absl::StrFormat("-device needs an Intel GPU, not '%s'", values["-device"]));

  std::string name =
      values["-output"].empty() ? std::filesystem::path(values["-file"]).stem().string() : values["-output"];
  if (has_suffix) name += SuffixFor(*product->generation);
  return CompileRequest{.output = CompileRequest::Output::kZebin,
                        .device = values["-device"],
                        .input_path = values["-file"],
                        .output_path = std::filesystem::path(values["-out_dir"]) / name,
                        .build_options = values["-options"],
                        .output_directory = values["-out_dir"]};
}

}  // namespace heddle::tools
