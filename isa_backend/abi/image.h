// What a kernel is told about its images and samplers. bif_library/image.h is the other side of this.
#pragma once

#include <array>
#include <cstdint>

namespace heddle {

// How a texel is stored. Its channels are bit fields, the first in the lowest bits.
struct TexelFormat {
  enum class Encoding : uint8_t { kUnsignedNormalised, kSignedNormalised, kUnsigned, kSigned, kFloat };

  // Beside channel numbers, in `sources`.
  static constexpr uint8_t kZero = 4;
  static constexpr uint8_t kOne = 5;

  std::array<uint8_t, 4> sources{};  // Of red, green, blue and alpha.
  Encoding encoding = Encoding::kUnsignedNormalised;
  bool has_wider_second_channel = false;  // By one bit, as in 5-6-5.
  uint8_t channel_bits = 0;
  uint8_t texel_bytes = 0;

  constexpr uint32_t Pack() const {
    return sources[0] | sources[1] << 3 | sources[2] << 6 | sources[3] << 9 | static_cast<uint32_t>(encoding) << 12 |
           has_wider_second_channel << 15 | channel_bits << 16 | texel_bytes << 24;
  }
};

// What the argument block holds for an image. An array's layers are its slices, even if it has one dimension.
struct ImageDescriptor {
  uint64_t address = 0;
  uint64_t row_pitch = 0;
  uint64_t slice_pitch = 0;
  std::array<uint32_t, 3> size = {1, 1, 1};
  uint32_t format = 0;  // A packed TexelFormat.
  // OpenCL's names for it.
  uint32_t channel_order = 0;
  uint32_t channel_type = 0;
};

// A sampler is 32 bits, with the values of OpenCL C's CLK_ constants.
enum SamplerBits : uint32_t {
  kNormalisedCoordinates = 1,
  kAddressNone = 0,
  kAddressClampToEdge = 2,
  kAddressClamp = 4,
  kAddressRepeat = 6,
  kAddressMirroredRepeat = 8,
  kAddressMask = 0xe,
  kFilterNearest = 0x10,
  kFilterLinear = 0x20,
};

}  // namespace heddle
