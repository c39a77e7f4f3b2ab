#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tools/bench/results.h"

namespace heddle::bench {

// Prints a table to standard output as the results come in, and what is running to standard error if that is a
// terminal.
class TextReport {
 public:
  // `plan` has the devices and the rows' names.
  explicit TextReport(Results plan);

  void PrintHeading() const;
  void ShowProgress(size_t row, size_t device) const;
  void PrintRow(size_t index, const Row& row);
  void PrintSummary(const Results& results) const;

 private:
  void PrintLine(const std::string& count, const std::string& name, const std::vector<std::string>& cells) const;
  void ReplaceProgress(const std::string& text) const;

  Results plan_;
  size_t name_width_ = 0;
  uint64_t start_;
  std::vector<std::string> last_messages_;  // By device.
};

}  // namespace heddle::bench
