// What a stream can be asked to do. Everything that these refer to outlives the work.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <variant>

#include "absl/status/status.h"
#include "isa_backend/abi/kernel_abi.h"
#include "platform/base/arithmetic.h"

namespace heddle::hal {

class Kernel;

// Does nothing, in its turn.
struct Marker {};

// The first byte of a box of bytes, and the distances between its rows and slices.
struct Location {
  uint64_t address = 0;
  bool is_host = false;  // Whether the address is the host's or the device's.
  uint64_t row_pitch = 0;
  uint64_t slice_pitch = 0;  // On the device, a multiple of the row pitch. A source on the host may have pitches of 0.

  static Location Host(const void* pointer) { return {reinterpret_cast<uintptr_t>(pointer), true}; }

  Location At(const Extent& origin) const {
    return {address + origin[0] + origin[1] * row_pitch + origin[2] * slice_pitch, is_host, row_pitch, slice_pitch};
  }
};

// At most one side is the host's, and the two share no byte.
struct Copy {
  Location source;
  Location destination;
  Extent extent = {0, 1, 1};  // Bytes, rows and slices.

  Copy Part(const Extent& origin, const Extent& size) const {
    return {source.At(origin), destination.At(origin), size};
  }

  // Whether each side is one run of bytes.
  bool IsDense() const {
    const auto is_dense = [&](const Location& side) {
      return (extent[1] == 1 || side.row_pitch == extent[0]) &&
             (extent[2] == 1 || side.slice_pitch == extent[0] * extent[1]);
    };
    return is_dense(source) && is_dense(destination);
  }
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
  // Of memory that the kernel may reach through pointers that are not arguments. Some may be other devices'.
  std::span<const uint64_t> indirect_addresses;

  // The size of the units that code with this KernelCode::tile runs, and their number in each dimension.
  std::pair<Extent, Extent> Units(const std::optional<Extent>& tile) const {
    if (!tile) return {{header.local_size[0], header.local_size[1], header.local_size[2]}, header.num_groups};
    Extent counts;
    for (int d = 0; d < 3; ++d) counts[d] = DivideRoundingUp(header.global_size[d], (*tile)[d]);
    return {*tile, counts};
  }
};

// Runs on a thread of the host, with no lock held.
struct HostCall {
  std::function<absl::Status()> run;
};

using Work = std::variant<Marker, Copy, Fill, Launch, HostCall>;

}  // namespace heddle::hal
