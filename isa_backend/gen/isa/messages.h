// What the descriptors of a send instruction ask of the sampler, the data ports, the gateway and the thread spawner.
//
// A payload is an optional header register, then planes. A plane holds one value for each lane and fills whole
// registers. Addresses or coordinates come first, then the data; a response is planes of data.
#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "gpu_hw/generation.h"
#include "isa_backend/gen/isa/instruction.h"

namespace heddle::gen {

// Binding table indices with a meaning of their own.
inline constexpr uint8_t kIncoherentStatelessSurface = 253;
inline constexpr uint8_t kLocalMemorySurface = 254;
inline constexpr uint8_t kStatelessSurface = 255;

enum class Operation : uint8_t {
  kUntyped,         // Up to four consecutive dwords at each lane's address, a plane for each.
  kScatteredBytes,  // `elements` bytes at each lane's address, which need not be aligned, in the low bytes of a dword.
  kScattered,       // `elements` dwords or qwords at each lane's address, a plane for each.
                    // With 32-bit addresses, one dword at an address that counts in 4s.
  kAtomic,
  kBlock,           // Consecutive bytes at an address in the header, a multiple of 16. A 32-bit one counts in 16s.
  kUnalignedBlock,  // The same at a multiple of 4, in bytes.
  kScratchBlock,    // Whole registers at a constant offset in the thread's scratch space.
  kTyped,           // Texels at integer coordinates.
  kMediaBlock,      // A rectangle of an image's bytes.
  kFence,
  kImageFence,  // Only Gen7 has it. There kFence does not cover typed messages.
  kSample,      // Filtered texels. The parameters are u, v and r; with `has_level`, the level comes first.
  kLoad,        // Texels through the sampler, at integer u, v and r; with `has_level`, see LevelPlane.
  kBarrier,
  kEndOfThread,
};

// The values are the hardware's.
// clang-format off
enum class AtomicOperation : uint8_t {
  kAnd = 1, kOr, kXor, kExchange, kIncrement, kDecrement, kAdd, kSubtract, kReverseSubtract, kSignedMax, kSignedMin,
  kUnsignedMax, kUnsignedMin, kCompareExchange, kPreDecrement,
};
// clang-format on

// Members that an operation has no use for keep their defaults.
struct Request {
  Operation operation = Operation::kEndOfThread;
  bool write = false;
  bool a64 = false;  // Addresses have 64 bits, and `surface` is a stateless one.
  uint8_t surface = 0;

  bool header = false;
  uint8_t first_payload_registers = 0;
  uint8_t second_payload_registers = 0;
  uint8_t response_registers = 0;

  uint8_t lanes = 8;
  uint8_t disabled_components = 0;  // Untyped and typed: a bit for each of x, y, z and w.
  uint8_t elements = 1;
  uint8_t element_bytes = 4;  // Scattered and atomic.
  bool upper_lanes = false;   // Typed: the header's lane mask applies from its ninth bit on.

  uint16_t block_bytes = 0;
  uint16_t scratch_register = 0;  // The offset, in registers.

  AtomicOperation atomic = AtomicOperation::kAdd;
  bool respond = false;  // An atomic returns the old value; a fence responds once it has taken effect.
  uint8_t sampler = 0;
  bool has_level = false;  // A load needs it, unless the generation has_level_zero_sampling.

  uint32_t PayloadRegisters() const { return first_payload_registers + second_payload_registers; }
  bool IsStateless() const { return surface == kStatelessSurface || surface == kIncoherentStatelessSurface; }
  bool operator==(const Request&) const = default;
};

// Fails for a message that is not listed above, and for lengths that do not suit it.
absl::StatusOr<Request> DecodeRequest(const hw::Generation& generation, const Message& message);
absl::StatusOr<Message> EncodeRequest(const hw::Generation& generation, const Request& request);

// How many planes of data a request reads or writes; for an atomic, how many operands it takes.
uint32_t DataPlanes(const Request& request);
// Which of a sampler message's parameters is the level, if it has one.
uint32_t LevelPlane(const hw::Generation& generation, const Request& request);

}  // namespace heddle::gen
