#include "tools/bench/report/html_report.h"

#include <algorithm>
#include <span>

#include "absl/strings/str_format.h"
#include "tools/bench/report/markup.h"
#include "tools/bench/report/roofline.h"

namespace heddle::bench {
namespace {

constexpr char kHead[] = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>heddle-bench</title>
<style>
:root { color-scheme: light dark; }
body { font: 14px/1.45 system-ui, sans-serif; max-width: 960px; margin: 2em auto; padding: 0 1em; }
.d0 { --colour: #2a7fc1; } .d1 { --colour: #e69f00; } .d2 { --colour: #009e73; }
.d3 { --colour: #cc79a7; } .d4 { --colour: #56b4e9; } .d5 { --colour: #d55e00; }
header { position: sticky; top: 0; padding: .5em 0; background: Canvas; border-bottom: 1px solid #8884; }
header i { display: inline-block; width: .8em; height: .8em; margin-right: .5em; background: var(--colour); }
summary { margin: 1em 0 .3em; font-size: 1.3em; font-weight: bold; cursor: pointer; }
table { width: 100%; table-layout: fixed; border-collapse: collapse; font-variant-numeric: tabular-nums; }
tr { border-top: 1px solid #8883; }
th { width: 30%; padding-right: 1em; text-align: left; font-weight: normal; overflow-wrap: anywhere; }
td { padding: 3px 0; }
td.ratio { width: 4.5em; text-align: right; }
.bar { display: flex; align-items: center; gap: .5em; font-size: 12px; }
.bar i { flex: none; height: 12px; width: calc(2px + (100% - 13em) * var(--share)); background: var(--colour); }
.quiet { opacity: .7; }
.failed { color: #e03131; white-space: pre-wrap; overflow-wrap: anywhere; }
svg text { font-size: 12px; fill: currentColor; }
svg circle { fill: var(--colour); stroke: Canvas; }
.grid { stroke: #8884; }
.roof { fill: none; stroke: var(--colour); stroke-width: 2.5; }
</style>
<h1>heddle-bench</h1>
)";

std::string FamilyOf(const Row& row) { return row.name.substr(0, row.name.find('/')); }

double BestRate(std::span<const Row> rows) {
  double best = 0;
  for (const Row& row : rows) {
    for (const Measurement& measurement : row.measurements) {
      if (measurement.is_timed()) best = std::max(best, RateOf(measurement));
    }
  }
  return best;
}

std::string Bar(const Measurement& measurement, const Results& results, size_t device, double best_rate) {
  const std::string label = Escape(results.devices[device].label);
  if (!measurement.is_timed()) {
    return absl::StrFormat(R"(<div class="bar %s">%s: %s</div>)", measurement.has_failed() ? "failed" : "quiet", label,
                           Escape(measurement.status.message()));
  }
  return absl::StrFormat(
      R"(<div class="bar %s" title="%s"><i style="--share:%.4f"></i>%s <span class="quiet">%s</span></div>)",
      ColourOf(device), label, RateOf(measurement) / best_rate, FormatTime(measurement.seconds),
      FormatRate(measurement));
}

std::string Chart(std::span<const Row> rows, const Results& results) {
  const bool shares_scale = results.devices.size() == 1 || rows.front().is_users;
  std::string html = absl::StrFormat(
      "<details open><summary>%s</summary>\n<p class=\"quiet\">Longer is faster. %s.\n<table>\n",
      Escape(FamilyOf(rows.front())), shares_scale ? "All bars are to one scale" : "Each row has its own scale");
  const double best_of_all = BestRate(rows);
  for (const Row& row : rows) {
    absl::StrAppendFormat(&html, "<tr><th>%s<td>", Escape(row.name.substr(row.name.find('/') + 1)));
    for (size_t device = 0; device < results.devices.size(); ++device) {
      html += Bar(row.measurements[device], results, device, shares_scale ? best_of_all : BestRate({&row, 1}));
    }
    if (!row.note.empty()) absl::StrAppendFormat(&html, R"(<div class="bar quiet">%s</div>)", Escape(row.note));
    absl::StrAppendFormat(&html, "<td class=\"ratio\">%s\n", row.Ratio() ? absl::StrFormat("%.2f×", *row.Ratio()) : "");
  }
  return html + "</table></details>\n";
}

std::string Overview(const Results& results) {
  std::string html = "<header>\n";
  for (size_t i = 0; i < results.devices.size(); ++i) {
    const DeviceInfo& device = results.devices[i];
    absl::StrAppendFormat(
        &html, "<div class=\"%s\"><i></i><b>%s</b> <span class=\"quiet\">%s, driver %s</span></div>\n", ColourOf(i),
        Escape(device.label), Escape(device.description()), Escape(device.driver_version));
  }
  html += "</header>\n<p>Times are medians of enqueue plus finish.";
  if (results.devices.size() > 1) {
    absl::StrAppendFormat(&html, " Ratios say how many times as fast %s is as the best of the others.",
                          Escape(results.devices.front().label));
  }
  if (const std::optional<double> mean = results.GeometricMean())
    absl::StrAppendFormat(&html, " Their geometric mean is <b>%.2f×</b>.", *mean);
  for (size_t i = 0; i < results.devices.size(); ++i) {
    if (const Row* fastest = results.Fastest(i)) {
      absl::StrAppendFormat(&html, "<br>Fastest on %s: %s, <b>%s</b>.", Escape(results.devices[i].label),
                            Escape(fastest->name), FormatTime(fastest->measurements[i].seconds));
    }
  }
  size_t failures = 0;
  for (const Row& row : results.rows) failures += std::ranges::count_if(row.measurements, &Measurement::has_failed);
  if (failures > 0) absl::StrAppendFormat(&html, R"( <b class="failed">Measurements that failed: %d.</b>)", failures);
  return html + "\n";
}

}  // namespace

std::string HtmlReport(const Results& results) {
  std::string html = kHead + Overview(results);
  if (const std::string roofline = Roofline(results); !roofline.empty()) {
    absl::StrAppend(
        &html,
        "<details open><summary>roofline</summary>\n<p class=\"quiet\">Lines are the limits that memory and "
        "<code>float</code> arithmetic were measured to set. A kernel whose data fits a cache can lie above them. "
        "Your own kernel appears if <code>--operations</code> is given.</p>\n",
        roofline, "</details>\n");
  }
  for (auto first = results.rows.begin(); first != results.rows.end();) {
    const auto last =
        std::find_if(first, results.rows.end(), [&](const Row& row) { return FamilyOf(row) != FamilyOf(*first); });
    html += Chart({first, last}, results);
    first = last;
  }
  return html + "</html>\n";
}

}  // namespace heddle::bench
