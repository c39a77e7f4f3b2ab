#include "tools/bench/report/text_report.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "platform/os/clock.h"

namespace heddle::bench {
namespace {

constexpr size_t kCellWidth = 13;

std::string AlignRight(const std::string& text, size_t width) {
  const size_t characters = std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
  return std::string(width - std::min(width, characters), ' ') + text;
}

std::string Cell(const Measurement& measurement) {
  return measurement.is_timed() ? FormatTime(measurement.seconds) : measurement.has_failed() ? "FAILED" : "-";
}

}  // namespace

TextReport::TextReport(Results plan)
    : plan_(std::move(plan)), start_(os::NowNanoseconds()), last_messages_(plan_.devices.size()) {
  for (const Row& row : plan_.rows) name_width_ = std::max(name_width_, row.name.size());
}

void TextReport::PrintLine(const std::string& count, const std::string& name,
                           const std::vector<std::string>& cells) const {
  ReplaceProgress("");
  std::string line =
      absl::StrFormat("%*s %-*s", 2 * absl::StrCat(plan_.rows.size()).size() + 1, count, name_width_, name);
  for (size_t i = 0; i < cells.size(); ++i) {
    const size_t label = i < plan_.devices.size() ? plan_.devices[i].label.size() : 0;
    absl::StrAppend(&line, "  ", AlignRight(cells[i], std::max(kCellWidth, label)));
  }
  absl::PrintF("%s\n", line);
  std::fflush(stdout);
}

void TextReport::PrintHeading() const {
  std::vector<std::string> cells;
  for (const DeviceInfo& device : plan_.devices) {
    absl::PrintF("%s: %s, driver %s\n", device.label, device.description(), device.driver_version);
    cells.push_back(device.label);
  }
  cells.emplace_back(cells.size() == 1 ? "rate" : "first vs best");
  absl::PrintF("\n");
  PrintLine("", "", cells);
}

void TextReport::ReplaceProgress(const std::string& text) const {
  // Wrapping is off meanwhile, so that a long line can be erased.
  if (isatty(STDERR_FILENO) != 0) absl::FPrintF(stderr, "\r\33[K\33[?7l%s\33[?7h", text);
}

void TextReport::ShowProgress(size_t row, size_t device) const {
  const size_t count = plan_.rows.size();
  const double seconds_left = (os::NowNanoseconds() - start_) * 1e-9 * (count - row) / std::max<size_t>(row, 1);
  ReplaceProgress(absl::StrFormat("%d/%d %s on %s%s", row + 1, count, plan_.rows[row].name, plan_.devices[device].label,
                                  row == 0 ? "" : absl::StrFormat(", about %.0f s left", seconds_left)));
}

void TextReport::PrintRow(size_t index, const Row& row) {
  std::vector<std::string> cells;
  std::ranges::transform(row.measurements, std::back_inserter(cells), Cell);
  if (cells.size() == 1 && row.measurements.front().is_timed()) cells.push_back(FormatRate(row.measurements.front()));
  if (row.Ratio()) cells.push_back(absl::StrFormat("%.2fx", *row.Ratio()));
  PrintLine(absl::StrCat(index + 1, "/", plan_.rows.size()), row.name, cells);
  for (size_t device = 0; device < row.measurements.size(); ++device) {
    const std::string message(row.measurements[device].status.message());
    if (message != std::exchange(last_messages_[device], message) && !message.empty()) {
      absl::PrintF("    %s: %s\n", plan_.devices[device].label, message);
    }
  }
  if (!row.note.empty()) absl::PrintF("    %s\n", row.note);
  std::fflush(stdout);
}

void TextReport::PrintSummary(const Results& results) const {
  std::string summary;
  const bool has_choice = std::ranges::count_if(results.rows, &Row::is_users) > 1;
  for (size_t device = 0; device < results.devices.size() && has_choice; ++device) {
    if (const Row* fastest = results.Fastest(device)) {
      absl::StrAppendFormat(&summary, "Fastest on %s: %s, %s\n", results.devices[device].label, fastest->name,
                            FormatTime(fastest->measurements[device].seconds));
    }
  }
  if (const std::optional<double> mean = results.GeometricMean()) {
    const auto slower = std::ranges::count_if(results.rows, [](const Row& row) { return row.Ratio().value_or(1) < 1; });
    absl::StrAppendFormat(
        &summary, "%s is %.2fx as fast as the best of the others in the geometric mean, and slower in %d of %d.\n",
        results.devices.front().label, *mean, slower, results.rows.size());
  }
  if (results.devices.size() == 1 && results.Fastest(0) != nullptr) {
    summary += "To check the kernel's results, add a second --device.\n";
  }
  if (!summary.empty()) absl::PrintF("\n%s", summary);
}

}  // namespace heddle::bench
