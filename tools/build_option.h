#pragma once

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace heddle::tools {

// Adds one word of a command line to the options of clBuildProgram, so that the driver does not split it again. Some
// drivers take quotes literally, so they go only where they are needed.
inline void AppendBuildOption(const std::string& word, std::string& options) {
  const bool has_value = word.size() > 2 && (word.starts_with("-D") || word.starts_with("-I"));
  const std::string text = absl::StrReplaceAll(word.substr(has_value ? 2 : 0), {{"\"", "\\\""}});
  const char* quote = text.starts_with('\'') || text.find_first_of(" \t\n\v\f\r") != std::string::npos ? "\"" : "";
  absl::StrAppend(&options, options.empty() ? "" : " ", has_value ? word.substr(0, 2) + " " : "", quote, text, quote);
}

}  // namespace heddle::tools
