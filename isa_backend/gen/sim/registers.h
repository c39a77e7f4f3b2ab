// A thread's registers as one array of bytes, so that an operand in any file is an offset.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "absl/status/statusor.h"
#include "gpu_hw/generation.h"
#include "isa_backend/gen/isa/operand.h"

namespace heddle::gen::sim {

using hw::kRegisterBytes;

inline constexpr uint32_t kMaxChannels = 32;
inline constexpr uint32_t kGeneralBytes = hw::kRegisterCount * kRegisterBytes;

// Where each architecture register starts.
inline constexpr uint32_t kAccumulatorAt = kGeneralBytes;
inline constexpr uint32_t kAccumulatorBytes = 2 * kRegisterBytes;
// An integer accumulator is wider than its type. This has the whole value of each of its elements, in 64 bits.
inline constexpr uint32_t kWideAccumulatorAt = kAccumulatorAt + kAccumulatorBytes;
inline constexpr uint32_t kAddressAt = kWideAccumulatorAt + kMaxChannels * sizeof(int64_t);
inline constexpr uint32_t kFlagAt = kAddressAt + kRegisterBytes;
inline constexpr uint32_t kControlAt = kFlagAt + 8;
inline constexpr uint32_t kChannelEnableAt = kControlAt + 16;
inline constexpr uint32_t kInstructionPointerAt = kChannelEnableAt + 4;
inline constexpr uint32_t kStateAt = kInstructionPointerAt + 4;
inline constexpr uint32_t kNotificationAt = kStateAt + 16;
inline constexpr uint32_t kTimestampAt = kNotificationAt + 16;
inline constexpr uint32_t kRegisterFileBytes = kTimestampAt + kRegisterBytes;

// Bits of cr0.0.
inline constexpr uint32_t kAlternateFloatMode = 1 << 0;
inline constexpr uint32_t kSingleProgramFlow = 1 << 2;
inline constexpr uint32_t kRoundingShift = 4;
inline constexpr uint32_t kKeepDoubleDenormals = 1 << 6;
inline constexpr uint32_t kKeepFloatDenormals = 1 << 7;
inline constexpr uint32_t kKeepHalfDenormals = 1 << 10;

class Registers {
 public:
  template <typename T = std::byte>
  T* At(uint32_t offset) {
    return reinterpret_cast<T*>(bytes_.data() + offset);
  }
  template <typename T>
  T& Get(uint32_t offset) {
    return *At<T>(offset);
  }
  // Both flag registers, f0 in the low half.
  uint64_t& Flags() { return Get<uint64_t>(kFlagAt); }

 private:
  // Channels are computed eight at a time, which may read past the last register.
  alignas(64) std::array<std::byte, kRegisterFileBytes + 64> bytes_;
};

// Of a direct operand's first byte. Fails if its `span` bytes leave the file, or if the file is not modelled.
absl::StatusOr<uint32_t> OffsetOf(const Operand& operand, uint32_t span);

constexpr uint32_t FirstChannels(uint32_t count) { return static_cast<uint32_t>((uint64_t{1} << count) - 1); }

template <typename Visit>
void ForEachChannel(uint32_t channels, Visit visit) {
  for (; channels != 0; channels &= channels - 1) visit(static_cast<uint32_t>(std::countr_zero(channels)));
}

}  // namespace heddle::gen::sim
