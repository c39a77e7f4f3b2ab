#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace heddle::gen::sim {

struct Options {
  bool execute = true;         // Otherwise commands run, but no kernel does.
  bool trace = false;          // Logs each command and instruction, and runs on one core.
  bool report_bounds = false;  // Logs the accesses that the hardware's bounds checks would hide.
  std::string stats_path;      // If not empty, the file to which each dispatch appends a line of JSON.

  // A work-group that runs this many million instructions has hung, and so has a batch that runs as many commands.
  // Hardware would take seconds, and be reset.
  uint32_t hang_after_millions = 4000;
  // Takes the trace, reports, and the reasons for failed submissions, a line at a time.
  std::function<void(std::string_view line)> log = LogToStandardError;

  uint64_t HangAfter() const { return hang_after_millions * uint64_t{1'000'000}; }
  static void LogToStandardError(std::string_view line);
};

}  // namespace heddle::gen::sim
