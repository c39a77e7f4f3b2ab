// The units that threads send messages to.
#pragma once

#include <cstdint>
#include <span>

#include "isa_backend/gen/isa/messages.h"
#include "isa_backend/gen/sim/launch.h"
#include "isa_backend/gen/sim/surfaces.h"
#include "isa_backend/gen/sim/thread.h"

namespace heddle::gen::sim {

inline constexpr uint32_t kRegisterDwords = kRegisterBytes / sizeof(uint32_t);

// A thread gets these in r0, and passes them on in message headers.
inline constexpr uint32_t kBarrierDword = 2;
inline constexpr uint32_t kSamplerDword = 3;
inline constexpr uint32_t kScratchDword = 5;
inline constexpr uint32_t kScratchOffsetMask = ~0x3ffU;
inline constexpr uint32_t kLaneMaskDword = 7;  // Of a header.
// Any would do. It is not zero, so that a barrier message shows whether it was copied from r0.
inline constexpr uint32_t kBarrierId = 5 << 24;
inline constexpr uint32_t kLocalMemoryIndex = 3;  // Likewise. It comes in bits 27:24 of r0.0.

// What one work-group at a time shares.
struct SharedFunctions {
  const Launch& launch;
  Counters& counters;
  Surfaces surfaces;
  std::span<Thread> threads;
  uint32_t threads_at_barrier = 0;
};

// One message, and the registers for its response.
struct Exchange {
  Thread& thread;
  const Request& request;
  uint32_t lanes;          // A bit for each that is enabled.
  const uint32_t* header;  // Null if there is none.
  std::span<uint32_t> body;
  std::span<uint32_t> response;

  Surfaces& surfaces() const { return thread.shared->surfaces; }
};

// data_port.cc
void AccessLanes(const Exchange& exchange);
void AccessBlock(const Exchange& exchange);
void AccessAtomically(const Exchange& exchange);

// image_port.cc
void AccessTexels(const Exchange& exchange);
void AccessMediaBlock(const Exchange& exchange);
// Null if the texel lies outside the image, or if the thread has failed.
std::byte* LocateTexel(const Exchange& exchange, Surface& surface, const Coordinates& at);

// sampler.cc
void Sample(const Exchange& exchange);

}  // namespace heddle::gen::sim
