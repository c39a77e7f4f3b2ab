#include "ocl_api/core/residency.h"

#include <algorithm>
#include <bit>
#include <iterator>

namespace heddle::ocl {

std::vector<Residency::Gap> Residency::Gaps(size_t replica, ByteRange range) const {
  std::vector<Gap> gaps;
  for (auto run = std::prev(runs_.upper_bound(range.offset)); run != runs_.end() && run->first < range.end(); ++run) {
    const uint64_t holders = run->second;
    if (holders == 0 || (holders >> replica & 1) != 0) continue;
    // The last run is past every write and has no holders, so this one has a successor.
    const uint64_t start = std::max(run->first, range.offset);
    const uint64_t end = std::min(std::next(run)->first, range.end());
    gaps.push_back({{start, end - start}, static_cast<size_t>(std::countr_zero(holders))});
  }
  return gaps;
}

void Residency::Update(ByteRange range, uint64_t keep, uint64_t add) {
  const auto split = [&](uint64_t offset) {
    return runs_.emplace(offset, std::prev(runs_.upper_bound(offset))->second).first;
  };
  const auto first = split(range.offset);
  const auto last = split(range.end());
  for (auto run = first; run != last; ++run) run->second = (run->second & keep) | add;

  for (auto run = first, stop = std::next(last); run != stop;) {
    const bool continues_previous = run != runs_.begin() && std::prev(run)->second == run->second;
    run = continues_previous ? runs_.erase(run) : std::next(run);
  }
}

}  // namespace heddle::ocl
