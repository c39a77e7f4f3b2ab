#include "tools/bench/user/local_sizes.h"

#include <algorithm>
#include <bit>

namespace heddle::bench {
namespace {

constexpr size_t kLargestGroup = 1024;
constexpr size_t kLargestDepth = 4;
// Smaller groups leave lanes idle on every device, and would make up most of a sweep in several dimensions.
constexpr size_t kSmallestTile = 16;

// Powers of two, unless few of them divide the side.
std::vector<size_t> LikelyDivisors(size_t side, size_t largest) {
  std::vector<size_t> divisors;
  for (size_t divisor = 1; divisor <= largest; ++divisor) {
    if (side % divisor == 0 && (side % 32 != 0 || std::has_single_bit(divisor))) divisors.push_back(divisor);
  }
  return divisors;
}

}  // namespace

std::vector<Extent> LikelyLocalSizes(const Extent& global_size) {
  std::vector<Extent> sizes = {{}};
  for (size_t d = 0; d < global_size.size(); ++d) {
    std::vector<Extent> longer;
    for (const Extent& size : sizes) {
      for (const size_t side : LikelyDivisors(global_size[d], d == 2 ? kLargestDepth : kLargestGroup)) {
        if (Volume(size) * side <= kLargestGroup) longer.emplace_back(size).push_back(side);
      }
    }
    sizes = std::move(longer);
  }
  std::ranges::sort(sizes, {}, [](const Extent& size) { return std::pair(Volume(size), size); });
  const size_t smallest = global_size.size() == 1 ? 1 : std::min(kSmallestTile, Volume(sizes.back()));
  std::erase_if(sizes, [&](const Extent& size) { return Volume(size) < smallest; });
  return sizes;
}

}  // namespace heddle::bench
