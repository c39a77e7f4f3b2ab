#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "absl/status/statusor.h"
#include "gpu_hw/state.h"
#include "gpu_hw/surface_format.h"

namespace heddle::gen::sim {

// Red, green, blue and alpha: floats, or integers for an integer format.
using Texel = std::array<uint32_t, 4>;
// As messages give them: an array's layer follows the last dimension.
using Coordinates = std::array<int32_t, 3>;

// Where the texels of a typed surface lie, and what their bytes mean.
class Image {
 public:
  // Fails for a surface that is not modelled.
  static absl::StatusOr<Image> Create(const hw::Generation& generation, const hw::SurfaceState& state);

  const hw::SurfaceFormat& format() const { return *format_; }
  uint32_t dimensions() const { return dimensions_; }  // Without the layer.
  // Of a dimension or the layer. Zero for a coordinate that the surface ignores.
  uint32_t Extent(uint32_t axis) const { return extents_[axis]; }

  bool Contains(const Coordinates& at) const;
  // In bytes from the surface's address.
  uint64_t OffsetOf(const Coordinates& at) const;

  Texel Decode(const std::byte* bytes) const;
  void Encode(const Texel& texel, std::byte* bytes) const;
  // Replaces the channels that the format lacks with 0, or 1 for alpha.
  Texel KeepPresentChannels(const Texel& texel) const;
  // Applies the surface's channel selects.
  Texel Swizzle(const Texel& texel) const;

 private:
  Image(const hw::Generation& generation, const hw::SurfaceState& state, const hw::SurfaceFormat& format);

  uint32_t One() const;

  hw::SurfaceState state_;
  const hw::SurfaceFormat* format_;
  uint32_t dimensions_ = 1;
  bool is_one_row_ = false;  // The layers of a 1D array follow each other.
  std::array<uint32_t, 3> extents_ = {};
};

}  // namespace heddle::gen::sim
