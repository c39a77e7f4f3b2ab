#include "tools/compile/dependency_file.h"

#include <filesystem>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace heddle::tools {
namespace {

std::string Escape(const std::string& path) {
  return absl::StrReplaceAll(path, {{" ", "\\ "}, {"#", "\\#"}, {"$", "$$"}, {":", "\\:"}});
}

}  // namespace

std::string DependencyRule(const CompileRequest& request, std::span<const std::string> found) {
  const CompileRequest::Dependencies& options = request.dependencies;
  std::string rule = (options.target.empty() ? Escape(request.output_path) : options.target) + ":";
  for (const std::string& input : {request.input_path, request.assembly_path}) {
    if (!input.empty() && input != "-") absl::StrAppend(&rule, " ", Escape(input));
  }
  std::set<std::string> headers;
  for (const std::string& path : found) {
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error) || std::filesystem::equivalent(path, request.input_path, error))
      continue;
    headers.insert(Escape(path.starts_with("./") ? path.substr(2) : path));
  }
  std::string phony_rules;
  for (const std::string& header : headers) {
    absl::StrAppend(&rule, " \\\n  ", header);
    if (options.has_phony_headers) absl::StrAppend(&phony_rules, header, ":\n");
  }
  return rule + "\n" + phony_rules;
}

}  // namespace heddle::tools
