#include <algorithm>
#include <bit>

#include "isa_backend/gen/isa/rules.h"

namespace heddle::gen {
namespace {

using hw::kRegisterBytes;

bool IsDirectRegister(const Operand& operand) {
  return operand.file != File::kImmediate && operand.file != File::kNull && !operand.indirect;
}

// Bytes are widened to words before they are computed with.
uint32_t ExecutionBytes(const Instruction& instruction) {
  uint32_t bytes = 2;
  for (const Operand& source : SourcesOf(instruction)) bytes = std::max(bytes, SizeOf(source.type));
  return bytes;
}

bool IsMixedFloat(const Instruction& instruction) {
  return UsesType(instruction, Type::kF) && UsesType(instruction, Type::kHF);
}

bool IsRawMove(const Instruction& instruction) {
  const Operand& source = instruction.sources[0];
  return instruction.opcode == Opcode::kMov && !instruction.saturate && !IsModified(source) &&
         SizeOf(source.type) == SizeOf(instruction.destination.type) &&
         IsFloat(source.type) == IsFloat(instruction.destination.type);
}

// `last_element` is the furthest that the operand reaches.
BrokenRule CheckExtent(const hw::Generation& generation, const Operand& operand, uint32_t last_element) {
  if (!IsDirectRegister(operand)) return nullptr;
  const uint32_t size = SizeOf(operand.type);
  if (operand.file == File::kMessageControl || operand.file == File::kFlowControl) return nullptr;
  if (operand.byte % size != 0) return "an operand must be aligned to its type";
  const uint32_t end = operand.byte + (last_element + 1) * size;
  if (end > 2 * kRegisterBytes) return "an operand spans at most two registers";
  const uint32_t file_end = operand.number * kRegisterBytes + end;
  switch (operand.file) {
    case File::kGeneral:
      return file_end > hw::kRegisterCount * kRegisterBytes ? "an operand lies past r127" : nullptr;
    case File::kAccumulator:
      return file_end > 2 * kRegisterBytes ? "an operand lies past acc1" : nullptr;
    case File::kAddress:
      return file_end > 2 * generation.address_subregisters ? "an operand lies past a0" : nullptr;
    case File::kFlag:
      return operand.number > 1 || end > 4 ? "an operand lies outside f0 and f1" : nullptr;
    default:
      return nullptr;
  }
}

// A region has one way of being written.
BrokenRule CheckRegionShape(const hw::Generation& generation, const Operand& source, uint32_t channels) {
  const auto [vertical, width, horizontal] = source.region;
  if (width == 0 || width > channels) return "a region is wider than the execution size";
  if (width == 1 && horizontal != 0) return "a region of width 1 has horizontal stride 0";
  if (vertical == Region::kAddressPerRow) {
    if (!source.indirect) return "only an indirect source has an address for each row";
    return source.address_subregister + channels / width > generation.address_subregisters
               ? "the rows need more addresses than a0 has"
               : nullptr;
  }
  if (width == channels && horizontal != 0 && vertical != width * horizontal) {
    return "a region of one row has a vertical stride of its width times its horizontal stride";
  }
  if (channels == 1 && vertical != 0) return "a scalar region is <0;1,0>";
  if (vertical == 0 && horizontal == 0 && width != 1) return "a region with no strides has width 1";
  return nullptr;
}

BrokenRule CheckRows(const Operand& source, uint32_t channels) {
  const Region& region = source.region;
  const auto register_of = [&](uint32_t channel) {
    return (source.byte + region.ElementOf(channel) * SizeOf(source.type)) / kRegisterBytes;
  };
  for (uint32_t first = 0; first < channels; first += region.width) {
    if (register_of(first) != register_of(first + region.width - 1))
      return "only the vertical stride may cross into the next register";
  }
  return nullptr;
}

BrokenRule CheckSource(const hw::Generation& generation, const Instruction& instruction, uint32_t index) {
  const Operand& source = instruction.sources[index];
  const uint32_t channels = instruction.execution_size;
  if (source.file == File::kImmediate) return nullptr;
  if (SourceCount(instruction) < 3 && !IsMacro(instruction)) {
    if (const BrokenRule rule = CheckRegionShape(generation, source, channels)) return rule;
    if (index > 0 && source.region.vertical == Region::kAddressPerRow)
      return "only the first source may have an address for each row";
    if (source.indirect) return nullptr;
    if (const BrokenRule rule = CheckRows(source, channels)) return rule;
  } else if (source.region.vertical == 0 && source.region.horizontal != 0) {
    return "a three-source region with a horizontal stride needs a vertical one";
  } else if (!generation.has_align1_ternary && source.region != kScalarRegion && source.byte % 16 != 0) {
    return "an Align16 vector starts at a multiple of 16 bytes";
  }
  return CheckExtent(generation, source, source.region.ElementOf(channels - 1));
}

// A result narrower than the sources stays in the lane where it was computed.
BrokenRule CheckNarrowing(const hw::Generation& generation, const Instruction& instruction) {
  const Operand& destination = instruction.destination;
  const uint32_t size = SizeOf(destination.type);
  const uint32_t pitch = size * destination.region.horizontal;
  const uint32_t execution = ExecutionBytes(instruction);
  if (UsesType(instruction, Type::kHF) && IsFloat(destination.type) != IsFloat(instruction.sources[0].type) &&
      instruction.opcode != Opcode::kCmp) {
    return pitch == 4 && destination.byte % 4 == 0 ? nullptr
                                                   : "a conversion between half and integer writes one dword a channel";
  }
  if (generation.has_mixed_float && IsMixedFloat(instruction) && pitch == 2) {
    return destination.byte % 16 == 0 ? nullptr : "packed halves made from floats start at a multiple of 16 bytes";
  }
  if (execution <= size || IsRawMove(instruction)) return nullptr;
  // Intel's compiler also leaves the bytes that it computes from words a dword apart.
  if (pitch != execution && !(size == 1 && pitch > execution))
    return "the destination's stride must make up for its narrower type";
  const uint32_t misalignment = destination.byte % execution;
  const bool is_upper_part = misalignment == size && (size == 1 || destination.type == Type::kHF);
  return misalignment == 0 || is_upper_part ? nullptr : "a narrower destination must be aligned to the sources' type";
}

// A bit for each channel whose element starts at or after `boundary`, in bytes from the start of the operand's
// register.
uint32_t ChannelsFrom(uint32_t boundary, const Operand& operand, const Region& region, uint32_t channels) {
  uint32_t mask = 0;
  for (uint32_t channel = 0; channel < channels; ++channel) {
    mask |= uint32_t{operand.byte + region.ElementOf(channel) * SizeOf(operand.type) >= boundary} << channel;
  }
  return mask;
}

uint32_t DestinationChannelsFrom(uint32_t boundary, const Instruction& instruction) {
  const Operand& destination = instruction.destination;
  return ChannelsFrom(boundary, destination, StridedRegion(destination.region.horizontal), instruction.execution_size);
}

uint32_t ChannelsInSecondRegister(const Operand& source, uint32_t channels) {
  return IsDirectRegister(source) ? ChannelsFrom(kRegisterBytes, source, source.region, channels) : 0;
}

BrokenRule CheckEvenDestination(const hw::Generation& generation, const Instruction& instruction) {
  const int channels = instruction.execution_size;
  if (const int second = std::popcount(DestinationChannelsFrom(kRegisterBytes, instruction))) {
    return second == channels / 2 ? nullptr : "each of two registers must get the same number of channels";
  }
  const auto spans_two = [&](const Operand& source) { return ChannelsInSecondRegister(source, channels) != 0; };
  if (!generation.workarounds.even_destinations || !AnySource(instruction, spans_two)) return nullptr;
  const int upper = std::popcount(DestinationChannelsFrom(kRegisterBytes / 2, instruction));
  return upper % (channels / 2) == 0 ? nullptr
                                     : "what two registers give must fill one half of a register, or both evenly";
}

BrokenRule CheckHalves(const Instruction& instruction) {
  const Operand& destination = instruction.destination;
  const uint32_t channels = instruction.execution_size;
  if (channels == 32 && (!instruction.no_mask || instruction.condition != Condition::kNone)) {
    return "32 channels take neither the execution mask nor a condition on this chip";
  }
  const uint32_t second = IsDirectRegister(destination) ? DestinationChannelsFrom(kRegisterBytes, instruction) : 0;
  if (second == 0) return nullptr;
  if (channels != 16 && !instruction.no_mask) return "a masked write to two registers has 16 channels on this chip";
  const bool writes_packed_dwords = SizeOf(destination.type) == 4 && destination.region.horizontal == 1;
  const bool is_misread = AnySource(instruction, [&](const Operand& source) {
    if (!IsDirectRegister(source) || source.region == kScalarRegion) return false;
    const uint32_t from_second = ChannelsInSecondRegister(source, channels), size = SizeOf(source.type);
    if (from_second == 0) return !(writes_packed_dwords && size == 2 && source.region.Stride(channels) == 1);
    return from_second != second || source.region.ElementOf(channels / 2) * size != kRegisterBytes;
  });
  return is_misread ? "each register of the destination must come from the same place in its own source register"
                    : nullptr;
}

BrokenRule CheckDestination(const hw::Generation& generation, const Instruction& instruction) {
  const Operand& destination = instruction.destination;
  const uint32_t channels = instruction.execution_size;
  const uint32_t stride = destination.region.horizontal;
  if (stride == 0) return "the destination's stride is not 0";
  if (const BrokenRule rule = CheckExtent(generation, destination, (channels - 1) * stride)) return rule;
  if (channels * std::max(ExecutionBytes(instruction), SizeOf(destination.type)) > 2 * kRegisterBytes) {
    return "the channels of an instruction fill at most two registers";
  }
  if (channels == 1) return nullptr;

  const uint32_t pitch = stride * SizeOf(destination.type);
  if (SourceCount(instruction) == 3 && !generation.has_align1_ternary && destination.byte % 16 != 0) {
    return "an Align16 vector starts at a multiple of 16 bytes";
  }
  if ((instruction.opcode == Opcode::kMath || generation.workarounds.even_destinations) &&
      destination.file != File::kNull && !destination.indirect) {
    if (const BrokenRule rule = CheckEvenDestination(generation, instruction)) return rule;
  }
  const Operand& last = SourcesOf(instruction).back();
  // Up to four dwords may take an integer vector too. They get every other element.
  const bool fits_vector = pitch == SizeOf(last.type) || (pitch == 4 && channels <= 4);
  if (IsPackedVector(last.type) && (destination.byte % 16 != 0 || !fits_vector)) {
    return "a vector immediate needs a destination of its own pitch at a multiple of 16 bytes";
  }
  return destination.file == File::kNull ? nullptr : CheckNarrowing(generation, instruction);
}

// Arithmetic that mixes halves and floats; a conversion by mov is free of these limits.
BrokenRule CheckMixedFloat(const Instruction& instruction) {
  if (!IsMixedFloat(instruction) || instruction.opcode == Opcode::kMov) return nullptr;
  if (AnySource(instruction, [](const Operand& source) { return source.indirect; }))
    return "mixed floats take no indirect source";
  const Operand& destination = instruction.destination;
  if (instruction.execution_size > 8 && (destination.type == Type::kF || destination.region.horizontal == 1)) {
    return "mixed floats with a packed destination have at most 8 channels";
  }
  return nullptr;
}

BrokenRule CheckAligned64BitRegions(const Instruction& instruction) {
  if (SourceCount(instruction) == 3 || !(AnyOperand(instruction, Is64Bit) || MultipliesDwords(instruction)))
    return nullptr;
  if (AnyOperand(instruction, [](const Operand& operand) {
        return operand.indirect || (IsDirectRegister(operand) && operand.file != File::kGeneral);
      })) {
    return "64-bit operations take only direct general registers on this chip";
  }
  const Operand& destination = instruction.destination;
  const uint32_t pitch = destination.region.horizontal * SizeOf(destination.type);
  const bool moves_bytes = AnySource(instruction, [&](const Operand& source) {
    if (source.file == File::kImmediate || source.region == kScalarRegion) return false;
    return source.region.Stride(instruction.execution_size).value_or(0) * SizeOf(source.type) != pitch ||
           source.byte != destination.byte;
  });
  return moves_bytes ? "64-bit operations keep each channel in place on this chip" : nullptr;
}

}  // namespace

BrokenRule CheckRegions(const hw::Generation& generation, const Instruction& instruction) {
  for (uint32_t i = 0; i < SourceCount(instruction); ++i) {
    if (const BrokenRule rule = CheckSource(generation, instruction, i)) return rule;
  }
  if (const BrokenRule rule = CheckDestination(generation, instruction)) return rule;
  if (const BrokenRule rule = CheckMixedFloat(instruction)) return rule;
  if (generation.workarounds.halves_step_registers) return CheckHalves(instruction);
  return generation.workarounds.aligned_64_bit_regions ? CheckAligned64BitRegions(instruction) : nullptr;
}

}  // namespace heddle::gen
