#pragma once

#include <sys/wait.h>

#include <cstdio>
#include <string>

namespace heddle {

struct ShellResult {
  int exit_code = 0;   // As a shell reports it.
  std::string output;  // Standard output and standard error together.
};

inline ShellResult RunShell(const std::string& command) {
  ShellResult result;
  std::FILE* pipe = popen(("(" + command + ") 2>&1").c_str(), "r");  // NOLINT(bugprone-command-processor)
  for (int byte = 0; (byte = std::fgetc(pipe)) != EOF;) result.output += static_cast<char>(byte);
  const int status = pclose(pipe);
  result.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return result;
}

}  // namespace heddle
