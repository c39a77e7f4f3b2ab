#include "isa_backend/gen/sim/operand_access.h"

#include <algorithm>
#include <cstring>

#include "absl/strings/str_format.h"
#include "isa_backend/gen/sim/conversions.h"
#include "platform/base/status_macros.h"

namespace heddle::gen::sim {

OperandAccess::OperandAccess(const Operand& operand, Region region, uint32_t channels)
    : size_(SizeOf(operand.type)),
      count_(channels),
      address_subregister_(operand.address_subregister),
      offset_(operand.address_offset) {
  if (region.vertical == Region::kAddressPerRow) {
    channels_per_address_ = region.width;
    region.vertical = 0;
  }
  bool packed = true, scalar = true;
  for (uint32_t channel = 0; channel < channels; ++channel) {
    places_[channel] = region.ElementOf(channel) * size_;
    packed &= region.ElementOf(channel) == channel;
    scalar &= region.ElementOf(channel) == 0;
  }
  shape_ = operand.indirect ? Shape::kIndirect : packed ? Shape::kPacked : scalar ? Shape::kScalar : Shape::kStrided;

  const auto use = [&]<typename Element>(Element) {
    read_ = ReadElements<Element>;
    write_ = WriteElements<Element>;
  };
  size_ == 1 ? use(uint8_t{}) : size_ == 2 ? use(uint16_t{}) : size_ == 4 ? use(uint32_t{}) : use(uint64_t{});
}

absl::StatusOr<OperandAccess> OperandAccess::Create(const Operand& operand, Region region, uint32_t channels) {
  OperandAccess access(operand, region, channels);
  if (!operand.indirect) {
    ASSIGN_OR_RETURN(access.offset_, OffsetOf(operand, access.Span()));
  }
  return access;
}

absl::StatusOr<OperandAccess> OperandAccess::ForSource(const Operand& operand, uint32_t channels) {
  return Create(operand, operand.region, channels);
}

absl::StatusOr<OperandAccess> OperandAccess::ForDestination(const Operand& operand, uint32_t channels) {
  return Create(operand, StridedRegion(operand.region.horizontal), channels);
}

absl::StatusOr<OperandAccess> OperandAccess::ForWideAccumulator(uint32_t first, uint32_t stride, uint32_t channels) {
  if (first + (channels - 1) * stride >= kMaxChannels) {
    return absl::OutOfRangeError("the accumulator has too few channels");
  }
  OperandAccess access({.type = Type::kQ}, StridedRegion(stride), channels);
  access.offset_ = kWideAccumulatorAt + first * sizeof(int64_t);
  return access;
}

uint32_t OperandAccess::IndirectOffset(Thread& thread, uint32_t channel) const {
  const uint32_t subregister = address_subregister_ + channel / channels_per_address_;
  const uint16_t address = thread.registers.Get<uint16_t>(kAddressAt + subregister * 2 % kRegisterBytes);
  const uint32_t offset = static_cast<uint16_t>(address + offset_) + places_[channel];
  if (offset + size_ <= kGeneralBytes && offset % size_ == 0) return offset;
  thread.Fail(absl::StrFormat("an indirect operand is %s, at byte %d of the registers",
                              offset % size_ == 0 ? "out of range" : "misaligned", offset));
  return 0;
}

template <typename Element>
void OperandAccess::ReadElements(const OperandAccess& self, Thread& thread, uint32_t channels, void* buffer) {
  auto* __restrict elements = static_cast<Element*>(buffer);
  Registers& registers = thread.registers;
  if (self.shape_ == Shape::kScalar) {
    const Element value = registers.Get<Element>(self.offset_);
    ForAllChannels(self.count_, [=](size_t i) { elements[i] = value; });
  } else if (self.shape_ == Shape::kStrided) {
    const uint32_t offset = self.offset_;
    ForAllChannels(self.count_, [&](size_t i) { elements[i] = registers.Get<Element>(offset + self.places_[i]); });
  } else {
    std::fill_n(elements, kMaxChannels, 0);
    ForEachChannel(channels, [&](uint32_t i) { elements[i] = registers.Get<Element>(self.IndirectOffset(thread, i)); });
  }
}

template <typename Element>
void OperandAccess::WriteElements(const OperandAccess& self, Thread& thread, uint32_t channels, const void* elements) {
  const auto* values = static_cast<const Element*>(elements);
  Registers& registers = thread.registers;
  if (self.shape_ == Shape::kIndirect) {
    ForEachChannel(channels, [&](uint32_t i) { registers.Get<Element>(self.IndirectOffset(thread, i)) = values[i]; });
    return;
  }
  std::byte* const first = registers.At(self.offset_);
  if (self.shape_ == Shape::kPacked) {
    for (uint32_t i = 0; i < kMaxChannels && (channels >> i & 0xff) == 0xff; i += 8) {
      std::memcpy(first + i * sizeof(Element), values + i, 8 * sizeof(Element));
      channels &= ~(0xffU << i);
    }
  }
  ForEachChannel(channels, [&](uint32_t i) { std::memcpy(first + self.places_[i], values + i, sizeof(Element)); });
}

Footprint OperandAccess::FootprintOf(Thread* thread, uint32_t channels) const {
  if (shape_ == Shape::kIndirect) {
    if (thread == nullptr || channels == 0) return {};
    uint32_t begin = kGeneralBytes, last = 0;
    ForEachChannel(channels, [&](uint32_t channel) {
      const uint32_t offset = IndirectOffset(*thread, channel);
      begin = std::min(begin, offset);
      last = std::max(last, offset);
    });
    return Footprint::Range(begin, last + size_);
  }
  if (offset_ >= static_cast<int32_t>(kGeneralBytes)) return {};
  Footprint footprint = Footprint::Range(offset_, offset_ + Span());
  if (Span() <= 64) {
    footprint.bytes = 0;
    for (uint32_t i = 0; i < count_; ++i) footprint.bytes |= uint64_t{FirstChannels(size_)} << places_[i];
  }
  return footprint;
}

}  // namespace heddle::gen::sim
