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
  uint64_t slice_pitch = 0;  // On the device, a multiple of the row pitch.
  uint32_t texel_bytes = 0;  // Zero unless the bytes are an image's.

  static Location Host(const void* pointer) { return {reinterpret_cast<uintptr_t>(pointer), true}; }

  Location At(const Extent& origin) const {
    Location moved = *this;
    moved.address += origin[0] + origin[1] * row_pitch + origin[2] * slice_pitch;
    return moved;
  }

  // Whether a box of that many bytes, rows and slices is one run of bytes.
  bool IsDense(const Extent& extent) const {
    return (extent[1] == 1 || row_pitch == extent[0]) && (extent[2] == 1 || slice_pitch == extent[0] * extent[1]);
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

  bool IsDense() const { return source.IsDense(extent) && destination.IsDense(extent); }
  bool InvolvesHost() const { return source.is_host || destination.is_host; }
};

struct Fill {
  Location destination;  // On the device.
  Extent extent = {0, 1, 1};
  uint32_t pattern_bytes = 0;  // A power of two that divides the rows and the pitches. An image's is one texel.
  std::array<std::byte, kMaxTypeAlignment> pattern{};
};

struct Launch {
  Kernel* kernel = nullptr;
  LaunchHeader header;
  std::span<const std::byte> argument_block;  // Starts with a copy of the header. Not aligned.
  uint64_t local_bytes = 0;                   // For variables and arguments together.
  // Of memory that the kernel may reach through pointers that are not arguments. Some may be other devices'.
  std::span<const uint64_t> indirect_addresses;
  bool may_wait_for_host = false;  // Through shared atomics, so it must not hold up the thread that submits it.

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
