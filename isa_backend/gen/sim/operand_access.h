#pragma once

#include <array>
#include <cstdint>

#include "absl/status/statusor.h"
#include "isa_backend/gen/isa/operand.h"
#include "isa_backend/gen/sim/thread.h"

namespace heddle::gen::sim {

// Moves the elements of a register operand to and from a packed array, one for each channel.
class OperandAccess {
 public:
  static absl::StatusOr<OperandAccess> ForSource(const Operand& operand, uint32_t channels);
  static absl::StatusOr<OperandAccess> ForDestination(const Operand& operand, uint32_t channels);
  // The whole values of the integer accumulator's elements, from `first` on.
  static absl::StatusOr<OperandAccess> ForWideAccumulator(uint32_t first, uint32_t stride, uint32_t channels);

  // Returns the elements, in `buffer` or where they lie. Only those of `channels` mean anything.
  const void* Read(Thread& thread, uint32_t channels, void* buffer) const {
    if (shape_ == Shape::kPacked) return thread.registers.At(offset_);
    read_(*this, thread, channels, buffer);
    return buffer;
  }
  void Write(Thread& thread, uint32_t channels, const void* elements) const {
    write_(*this, thread, channels, elements);
  }

  // Empty for an architecture register, and for an indirect operand without a thread.
  Footprint FootprintOf(Thread* thread, uint32_t channels) const;

 private:
  enum class Shape : uint8_t { kPacked, kScalar, kStrided, kIndirect };

  OperandAccess(const Operand& operand, Region region, uint32_t channels);
  static absl::StatusOr<OperandAccess> Create(const Operand& operand, Region region, uint32_t channels);

  uint32_t Span() const { return places_[count_ - 1] + size_; }
  uint32_t IndirectOffset(Thread& thread, uint32_t channel) const;

  template <typename Element>
  static void ReadElements(const OperandAccess& self, Thread& thread, uint32_t channels, void* buffer);
  template <typename Element>
  static void WriteElements(const OperandAccess& self, Thread& thread, uint32_t channels, const void* elements);

  Shape shape_ = Shape::kStrided;
  uint8_t size_;
  uint8_t count_;
  uint8_t address_subregister_;
  uint8_t channels_per_address_ = kMaxChannels;
  int32_t offset_;
  void (*read_)(const OperandAccess&, Thread&, uint32_t, void*) = nullptr;
  void (*write_)(const OperandAccess&, Thread&, uint32_t, const void*) = nullptr;
  std::array<uint16_t, kMaxChannels> places_ = {};  // Of each channel's element, in bytes from the first.
};

}  // namespace heddle::gen::sim
