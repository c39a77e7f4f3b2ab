// The notation for a kernel's arguments and sizes on the command line.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/bench/numbers.h"

namespace heddle::bench {

// One to three sides, written as 512x4K.
using Extent = std::vector<size_t>;
absl::StatusOr<Extent> ParseExtent(std::string_view text);
size_t Volume(const Extent& extent);

struct ArgumentSpec {
  enum class Kind { kValue, kBuffer, kLocal, kImage, kSampler };
  enum class Fill { kPattern, kRandom, kIndex };

  size_t bytes() const { return Volume(extent) * type.size(); }
  // What a buffer or an image starts with.
  std::string Contents(uint32_t seed) const;

  std::string text;
  Kind kind = Kind::kValue;
  ValueType type;
  Extent extent;  // Empty for local memory with an element for each work-item.
  Fill fill = Fill::kPattern;
  std::string pattern;  // Also the bytes of a value.
  Number low = 0;
  Number high = 0;
  bool is_linear = false;  // Of a sampler.
};

absl::StatusOr<ArgumentSpec> ParseArgument(std::string_view text);

}  // namespace heddle::bench
