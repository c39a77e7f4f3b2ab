#include "tools/bench/report/roofline.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "absl/strings/str_format.h"
#include "tools/bench/report/markup.h"
#include "tools/bench/suite/suite.h"

namespace heddle::bench {
namespace {

constexpr double kLeft = 90;
constexpr double kRight = 880;
constexpr double kTop = 20;
constexpr double kBottom = 400;

struct Roof {
  size_t device;
  double bytes_per_second;
  double operations_per_second;
};

struct Point {
  size_t device;
  const Row* row;
  double intensity;
  double operations_per_second;
};

// A logarithmic axis over whole powers of its base.
struct Axis {
  void Include(double value) {
    const double power = std::log(value) / std::log(base);
    first = std::min(first, static_cast<int>(std::floor(power)));
    last = std::max(last, static_cast<int>(std::ceil(power)));
  }
  double Value(int power) const { return std::pow(base, power); }
  double Position(double value) const {
    return start + (end - start) * (std::log(value) / std::log(base) - first) / (last - first);
  }

  double base;
  double start;
  double end;
  int first = 1000;
  int last = -1000;
};

double RateIn(const Results& results, const char* name, size_t device) {
  const auto row = std::ranges::find(results.rows, name, &Row::name);
  return row != results.rows.end() && row->measurements[device].is_timed() ? RateOf(row->measurements[device]) : 0;
}

// A sweep's rows share one intensity, so only the fastest is drawn.
std::vector<Point> FindPoints(const Results& results) {
  std::vector<Point> points;
  for (const Row& row : results.rows) {
    for (size_t device = 0; device < results.devices.size(); ++device) {
      const Measurement& measurement = row.measurements[device];
      const Work& work = measurement.work;
      if (!measurement.is_timed() || work.operations == 0 || work.bytes == 0) continue;
      if (row.is_users && &row != results.Fastest(device)) continue;
      points.push_back({device, &row, static_cast<double>(work.operations) / work.bytes, RateOf(measurement)});
    }
  }
  return points;
}

std::string DrawAxes(const Axis& x, const Axis& y) {
  std::string svg;
  for (int power = x.first; power <= x.last; ++power) {
    const double at = x.Position(x.Value(power));
    absl::StrAppendFormat(
        &svg, R"(<path class="grid" d="M%.1f %g V%g"/><text x="%.1f" y="%g" text-anchor="middle">%s%.0f</text>)", at,
        kTop, kBottom, at, kBottom + 18, power < 0 ? "1/" : "", x.Value(std::abs(power)));
  }
  for (int power = y.first; power <= y.last; ++power) {
    const double at = y.Position(y.Value(power));
    absl::StrAppendFormat(&svg,
                          R"(<path class="grid" d="M%g %.1f H%g"/><text x="%g" y="%.1f" text-anchor="end">%s</text>)",
                          kLeft, at, kRight, kLeft - 8, at + 4, FormatQuantity(y.Value(power), "op/s"));
  }
  absl::StrAppendFormat(&svg, R"(<text x="%g" y="%g" text-anchor="middle">Operations for each byte</text>)",
                        (kLeft + kRight) / 2, kBottom + 42);
  return svg;
}

std::string DrawRoof(const Roof& roof, const Results& results, const Axis& x, const Axis& y) {
  return absl::StrFormat(R"(<path class="roof %s" d="M%g %.1f L%.1f %.1f H%g"><title>%s: %s, %s</title></path>)",
                         ColourOf(roof.device), kLeft, y.Position(roof.bytes_per_second * x.Value(x.first)),
                         x.Position(roof.operations_per_second / roof.bytes_per_second),
                         y.Position(roof.operations_per_second), kRight, Escape(results.devices[roof.device].label),
                         FormatQuantity(roof.bytes_per_second, "B/s"),
                         FormatQuantity(roof.operations_per_second, "op/s"));
}

// Points above one another share a label, which goes under the lowest.
std::string DrawPoints(const std::vector<Point>& points, const Results& results, const Axis& x, const Axis& y) {
  std::string svg;
  std::map<double, const Point*> lowest;
  for (const Point& point : points) {
    absl::StrAppendFormat(&svg, R"(<circle class="%s" cx="%.1f" cy="%.1f" r="5"><title>%s on %s: %s</title></circle>)",
                          ColourOf(point.device), x.Position(point.intensity), y.Position(point.operations_per_second),
                          Escape(point.row->name), Escape(results.devices[point.device].label),
                          FormatQuantity(point.operations_per_second, "op/s"));
    const Point*& below = lowest[point.intensity];
    if (below == nullptr || point.operations_per_second < below->operations_per_second) below = &point;
  }
  for (const auto& [intensity, point] : lowest) {
    const std::string& name = point->row->name;
    absl::StrAppendFormat(&svg, R"(<text x="%.1f" y="%.1f" text-anchor="middle">%s</text>)", x.Position(intensity),
                          y.Position(point->operations_per_second) + 20,
                          Escape(point->row->is_users ? name.substr(0, name.rfind('/')) : name));
  }
  return svg;
}

}  // namespace

std::string Roofline(const Results& results) {
  std::vector<Roof> roofs;
  for (size_t device = 0; device < results.devices.size(); ++device) {
    const Roof roof = {device, RateIn(results, kPeakBandwidth, device), RateIn(results, kPeakArithmetic, device)};
    if (roof.bytes_per_second > 0 && roof.operations_per_second > 0) roofs.push_back(roof);
  }
  if (roofs.empty()) return "";
  const std::vector<Point> points = FindPoints(results);

  Axis x = {.base = 4, .start = kLeft, .end = kRight};
  Axis y = {.base = 10, .start = kBottom, .end = kTop};
  for (const double margin : {0.6, 1.6}) {
    for (const Roof& roof : roofs) x.Include(roof.operations_per_second / roof.bytes_per_second * std::pow(margin, 3));
    for (const Point& point : points) {
      x.Include(point.intensity * margin);
      y.Include(point.operations_per_second * margin);
    }
  }
  for (const Roof& roof : roofs) {
    y.Include(roof.bytes_per_second * x.Value(x.first));
    y.Include(roof.operations_per_second * 1.1);
  }

  std::string svg = R"(<svg viewBox="0 0 900 450" role="img" aria-label="Roofline">)" + DrawAxes(x, y);
  for (const Roof& roof : roofs) svg += DrawRoof(roof, results, x, y);
  return svg + DrawPoints(points, results, x, y) + "</svg>\n";
}

}  // namespace heddle::bench
