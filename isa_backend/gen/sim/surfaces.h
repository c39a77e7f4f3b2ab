#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "isa_backend/gen/isa/messages.h"
#include "isa_backend/gen/sim/compression_state.h"
#include "isa_backend/gen/sim/image.h"
#include "isa_backend/gen/sim/launch.h"
#include "isa_backend/gen/sim/thread.h"

namespace heddle::gen::sim {

// A range of memory that messages address by offset.
struct Surface {
  uint64_t base = 0;
  uint64_t bytes = 0;  // The hardware checks offsets against this.
  uint64_t offset_mask = ~uint64_t{0};
  uint64_t Counters::* traffic = nullptr;  // Null for buffers and images.
  std::optional<Image> image;
  bool is_compressed = false;
  CompressionState::Access access = CompressionState::Access::kOther;  // Of the message at hand.
  Placement mapping;  // That of the last access, unless compression calls for a check of each.
};

// The memory that the threads of one work-group reach. Each surface state is read at its first use.
class Surfaces {
 public:
  Surfaces(const Launch& launch, std::span<std::byte> local_memory, Counters& counters);

  // These fail the thread and return null if the state is bad, or does not suit the message.
  Surface* BufferOf(Thread& thread, const Request& request);
  Surface* ImageOf(Thread& thread, const Request& request);

  // Null if the access is out of bounds, so that a read gives zero and a write is dropped. Also null, having failed
  // the thread, if it is unmapped or if `offset` is no multiple of `alignment`.
  std::byte* Locate(Thread& thread, Surface& surface, uint64_t offset, uint32_t bytes, uint32_t alignment) {
    offset &= surface.offset_mask;
    const uint64_t address = surface.base + offset;
    if (offset + bytes <= surface.bytes && (offset & (alignment - 1)) == 0 &&
        surface.mapping.Contains(address, bytes)) {
      return surface.mapping.At(address);
    }
    return LocateSlowly(thread, surface, offset, bytes, alignment);
  }

  void CountTraffic(const Surface& surface, bool write, uint64_t bytes) {
    counters_.*(surface.traffic ? surface.traffic : write ? &Counters::bytes_written : &Counters::bytes_read) += bytes;
  }
  void CountOutOfBounds(const Thread& thread, absl::FunctionRef<std::string()> where);

  // The instruction and the place of the first access that was out of bounds.
  const std::string& first_out_of_bounds() const { return first_out_of_bounds_; }

 private:
  Surface* LocalMemoryOf(Thread& thread, const Request& request);
  Surface* Find(Thread& thread, uint8_t index);
  absl::StatusOr<Surface> Load(uint8_t index) const;
  std::byte* LocateSlowly(Thread& thread, Surface& surface, uint64_t offset, uint32_t bytes, uint32_t alignment);

  const Launch& launch_;
  Counters& counters_;
  Surface flat_;  // For 64-bit addresses.
  Surface general_heap_;
  Surface local_memory_;
  std::vector<std::optional<Surface>> bound_;  // By binding table index.
  std::string first_out_of_bounds_;
};

}  // namespace heddle::gen::sim
