// What a stream can be asked to do. Everything that these refer to outlives the work.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <variant>

#include "isa_backend/abi/kernel_abi.h"

namespace heddle::hal {

class Kernel;

// Does nothing, in its turn.
struct Marker {};

// The first byte of a box of bytes, and the distances between its rows and slices.
struct Location {
  uint64_t address = 0;
  bool is_host = false;  // Whether the address is the host's or the device's.
  uint64_t row_pitch = 0;
  uint64_t slice_pitch = 0;

  static Location Host(const void* pointer) { return {reinterpret_cast<uintptr_t>(pointer), true}; }
};

// At most one side is the host's, and the two share no byte.
struct Copy {
  Location source;
  Location destination;
  Extent extent = {0, 1, 1};  // Bytes, rows and slices.
};

struct Fill {
  uint64_t address = 0;
  uint64_t bytes = 0;          // A multiple of pattern_bytes.
  uint32_t pattern_bytes = 0;  // A power of two.
  std::array<std::byte, kMaxTypeAlignment> pattern{};
};

struct Launch {
  Kernel* kernel = nullptr;
  LaunchHeader header;
  std::span<const std::byte> argument_block;  // Starts with a copy of the header. Not aligned.
  uint64_t local_bytes = 0;                   // For variables and arguments together.
};

using Work = std::variant<Marker, Copy, Fill, Launch>;

}  // namespace heddle::hal
