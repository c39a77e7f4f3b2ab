#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace heddle::hw {

// A format of typed surfaces whose channels all have the same size.
struct SurfaceFormat {
  enum class Encoding : uint8_t { kUnorm, kSnorm, kSint, kUint, kFloat, kSrgb };

  uint16_t number;
  std::string_view channels;  // In memory order. L stands for red, green and blue, and I for all four.
  uint8_t channel_bytes;
  Encoding encoding;

  uint32_t Bytes() const { return channels.size() * channel_bytes; }
  bool IsInteger() const { return encoding == Encoding::kSint || encoding == Encoding::kUint; }
};

std::span<const SurfaceFormat> SurfaceFormats();
// Null for a format that OpenCL has no use for.
const SurfaceFormat* FindSurfaceFormat(uint16_t number);

}  // namespace heddle::hw
