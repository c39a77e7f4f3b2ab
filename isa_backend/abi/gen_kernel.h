// What KernelCode::image holds for an Intel GPU: the instructions, and what a thread must be given to run them.
//
// A launch dispatches groups of KernelCode::tile work-items where that is set, ceil(global size / tile) of them in each
// dimension, and otherwise the launch's own groups. Each thread takes the next KernelCode::simd_width work-items by
// linear local id, and needs KernelCode::private_bytes of scratch space, reached both by scratch messages and at its
// offset from the general state base. A thread's registers start with:
//
//   r0        the hardware's header
//   r1...     its lanes' local ids in the first `local_id_dimensions`: 16 bits each, padded to whole registers
//   then      `pushed_dwords`, the cross-thread data
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace heddle {

// An entry of the binding table. Buffers are raw surfaces, which the code never reads or writes past the object's end.
// Block writes take them to start at a multiple of 16 bytes.
struct GenSurface {
  enum class Kind : uint8_t {
    kArgument,       // The buffer of argument `argument`, which is smaller than kSmallBufferBytes and may be null.
    kConstants,      // GenKernel::constants.
    kArgumentBlock,  // A copy of this launch's whole argument block.
    kImage,          // That argument as a typed surface, if the hardware takes it; see GenKernel::kImageIsBound.
    kFlat,           // All of the GPU's addresses, where messages take none of 64 bits.
  };

  Kind kind = Kind::kArgument;
  uint32_t argument = 0;

  bool operator==(const GenSurface&) const = default;
};

// An entry of the sampler table.
struct GenSampler {
  std::optional<uint32_t> argument;
  uint32_t bits = 0;  // SamplerBits. With an argument, the mask of those that are taken from it.

  bool operator==(const GenSampler&) const = default;
};

struct GenKernel {
  // In `pushed_dwords`, this plus an index stands for that one of `literals`.
  static constexpr uint32_t kLiteral = 0xfd00;
  // This plus an index of `surfaces` stands for 1 if that image is bound, and otherwise 0.
  static constexpr uint32_t kImageIsBound = 0xfe00;
  // These stand for the halves of the addresses of `strings` and `constants`. A high half follows its low one.
  static constexpr uint32_t kStringsAddressLow = 0xfffc;
  static constexpr uint32_t kConstantsAddressLow = 0xfffe;
  static constexpr uint32_t kConstantsAddressHigh = 0xffff;

  std::string instructions;  // The hardware prefetches past the end, so the loader pads them.

  uint32_t local_id_dimensions = 0;
  // Indices of dwords of the argument block; the last may lie partly past its end.
  std::vector<uint32_t> pushed_dwords;
  std::vector<uint32_t> literals;
  std::vector<GenSurface> surfaces;
  std::vector<GenSampler> samplers;
  bool uses_barrier = false;

  // Program-scope data, to be loaded at a multiple of kMaxTypeAlignment. The loader adds that address to the 64-bit
  // number at each of the offsets in `constant_pointers`.
  std::string constants;
  std::vector<uint32_t> constant_pointers;
  std::string strings;  // Only for Intel's driver, whose printf records point to them.

  // For statistics only.
  uint32_t registers = 0;
  uint32_t spill_bytes = 0;

  bool operator==(const GenKernel&) const = default;
};

// A thread's payload has this many 16-bit local ids for each dimension, in whole registers.
inline uint32_t IdsPerDimension(uint32_t simd_width) { return simd_width < 16 ? 16 : simd_width; }
inline uint32_t LocalIdBytes(const GenKernel& kernel, uint32_t simd_width) {
  return kernel.local_id_dimensions * IdsPerDimension(simd_width) * sizeof(uint16_t);
}

std::string WriteGenKernel(const GenKernel& kernel);
absl::StatusOr<GenKernel> ReadGenKernel(std::string_view image);

}  // namespace heddle
