#include "gpu_hw/surface_format.h"

#include <algorithm>

namespace heddle::hw {
namespace {

using enum SurfaceFormat::Encoding;

// clang-format off
constexpr SurfaceFormat kFormats[] = {
  {0, "RGBA", 4, kFloat},   {1, "RGBA", 4, kSint},    {2, "RGBA", 4, kUint},
  {128, "RGBA", 2, kUnorm}, {129, "RGBA", 2, kSnorm}, {130, "RGBA", 2, kSint}, {131, "RGBA", 2, kUint},
  {132, "RGBA", 2, kFloat},
  {199, "RGBA", 1, kUnorm}, {200, "RGBA", 1, kSrgb},  {201, "RGBA", 1, kSnorm}, {202, "RGBA", 1, kSint},
  {203, "RGBA", 1, kUint},
  {192, "BGRA", 1, kUnorm}, {193, "BGRA", 1, kSrgb},
  {133, "RG", 4, kFloat}, {134, "RG", 4, kSint},  {135, "RG", 4, kUint},
  {204, "RG", 2, kUnorm}, {205, "RG", 2, kSnorm}, {206, "RG", 2, kSint}, {207, "RG", 2, kUint}, {208, "RG", 2, kFloat},
  {262, "RG", 1, kUnorm}, {263, "RG", 1, kSnorm}, {264, "RG", 1, kSint}, {265, "RG", 1, kUint},
  {214, "R", 4, kSint},  {215, "R", 4, kUint},  {216, "R", 4, kFloat},
  {266, "R", 2, kUnorm}, {267, "R", 2, kSnorm}, {268, "R", 2, kSint}, {269, "R", 2, kUint}, {270, "R", 2, kFloat},
  {320, "R", 1, kUnorm}, {321, "R", 1, kSnorm}, {322, "R", 1, kSint}, {323, "R", 1, kUint},
  {227, "I", 4, kFloat}, {273, "I", 2, kUnorm}, {277, "I", 2, kFloat}, {325, "I", 1, kUnorm},
  {228, "L", 4, kFloat}, {274, "L", 2, kUnorm}, {278, "L", 2, kFloat}, {326, "L", 1, kUnorm},
  {229, "A", 4, kFloat}, {275, "A", 2, kUnorm}, {279, "A", 2, kFloat}, {324, "A", 1, kUnorm},
};
// clang-format on

}  // namespace

std::span<const SurfaceFormat> SurfaceFormats() { return kFormats; }

const SurfaceFormat* FindSurfaceFormat(uint16_t number) {
  const auto* found = std::ranges::find(kFormats, number, &SurfaceFormat::number);
  return found == std::end(kFormats) ? nullptr : found;
}

}  // namespace heddle::hw
