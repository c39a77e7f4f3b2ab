#include "isa_backend/gen/isa/operand_fields.h"

#include <bit>

#include "isa_backend/gen/isa/opcodes.h"

namespace heddle::gen {
namespace {

constexpr Code<uint8_t> kExecutionSizes[] = {{1, 0}, {2, 1}, {4, 2}, {8, 3}, {16, 4}, {32, 5}};
constexpr Code<uint8_t> kWidths[] = {{1, 0}, {2, 1}, {4, 2}, {8, 3}, {16, 4}};
constexpr Code<uint8_t> kHorizontalStrides[] = {{0, 0}, {1, 1}, {2, 2}, {4, 3}};
constexpr Code<uint8_t> kVerticalStrides[] = {{0, 0}, {1, 1},  {2, 2},  {4, 3},
                                              {8, 4}, {16, 5}, {32, 6}, {Region::kAddressPerRow, 15}};
constexpr Code<uint8_t> kTernaryDestinationStrides[] = {{1, 0}, {2, 1}};

// Align16 works on vectors of four components; a double takes two.
constexpr uint8_t kAllComponents = 0xf;
constexpr uint8_t kSwizzleXyzw = 0xe4;
constexpr uint8_t kSwizzleXyxy = 0x44;
constexpr uint8_t kSwizzleZwzw = 0xee;

void TransferPlace(Transfer& io, const OperandLayout& fields, Operand& operand) {
  io.Flag("indirect operand", fields.indirect, operand.indirect);
  if (!operand.indirect) return TransferRegister(io, fields, operand);
  if (io.reading()) operand.file = File::kGeneral;
  io.Require(operand.file == File::kGeneral, "indirect register file");
  io.Number("address subregister", fields.address_subregister, operand.address_subregister);
  io.Number("address offset", fields.address_offset, operand.address_offset);
}

void TransferModifiers(Transfer& io, const OperandLayout& fields, Operand& operand) {
  io.Flag("negation", fields.negate, operand.negate);
  io.Flag("absolute value", fields.absolute, operand.absolute);
}

bool TransferIsImmediate(Transfer& io, const OperandLayout& fields, Operand& operand) {
  bool is_immediate = operand.file == File::kImmediate;
  io.Flag("immediate in this source", fields.is_immediate, is_immediate);
  if (is_immediate) operand.file = File::kImmediate;
  return is_immediate;
}

void TransferImmediate(Transfer& io, const Layout& layout, int index, Operand& operand) {
  const OperandLayout& fields = layout.basic.sources[index];
  io.Choice("immediate type", fields.type, layout.immediate_types, operand.type);
  if (SizeOf(operand.type) == 8) {
    io.Require(index == 0, "64-bit immediate in the second source");
    io.Number("immediate", layout.wide_immediate, operand.immediate);
  } else if (SizeOf(operand.type) == 2 && !IsPackedVector(operand.type)) {
    uint64_t doubled = operand.immediate * 0x10001;  // Even and odd channels each read their own half.
    io.Require(operand.immediate <= 0xffff, "immediate");
    io.Number("immediate", fields.immediate, doubled);
    operand.immediate = doubled & 0xffff;
    io.Require(doubled >> 16 == operand.immediate, "16-bit immediate whose halves differ");
  } else {
    io.Number("immediate", fields.immediate, operand.immediate);
  }
}

void TransferMode(Transfer& io, const Layout& layout, bool is_align16) {
  io.Filler(layout.align16, is_align16);
  io.Require(layout.align16.Read(io.bits()) == is_align16, is_align16 ? "Align1 mode" : "Align16 mode");
}

// Macro operands are packed, and start at a register: the macro register takes the bits of the subregister.
void TransferMacroRegister(Transfer& io, OperandLayout fields, Operand& operand) {
  fields.byte = {};
  TransferRegister(io, fields, operand);
  io.Number("macro register", fields.macro_register, operand.macro_register);
  io.Require(operand.macro_register <= Operand::kNoMacroRegister, "macro register");
}

void TransferRegion(Transfer& io, const OperandLayout& fields, Region& region) {
  io.Choice("vertical stride", fields.vertical, kVerticalStrides, region.vertical);
  io.Choice("width", fields.width, kWidths, region.width);
  io.Choice("horizontal stride", fields.horizontal, kHorizontalStrides, region.horizontal);
}

void TransferMacroMath(Transfer& io, const Layout& layout, Instruction& instruction) {
  const OperandLayouts& fields = layout.basic;
  io.Require(!fields.destination.macro_register.empty(), "math function");
  TransferMode(io, layout, !layout.IsAllAlign1());
  io.Choice("type", fields.destination.type, layout.register_types, instruction.destination.type);
  TransferMacroRegister(io, fields.destination, instruction.destination);
  instruction.destination.region = DestinationRegion(1);
  io.Filler(fields.destination.horizontal, layout.IsAllAlign1());
  for (uint32_t i = 0; i < SourceCount(instruction); ++i) {
    Operand& source = instruction.sources[i];
    io.Choice("type", fields.sources[i].type, layout.register_types, source.type);
    TransferMacroRegister(io, fields.sources[i], source);
    TransferModifiers(io, fields.sources[i], source);
    source.region = StridedRegion(1);
    const auto pair = static_cast<uint8_t>(instruction.execution_size > 1);
    Region filler = StridedRegion(layout.IsAllAlign1() ? pair : 16 / SizeOf(source.type));
    if (layout.IsAllAlign1() && !layout.align16.empty() && pair) filler = {2, 2, 1};
    if (!io.reading()) TransferRegion(io, fields.sources[i], filler);
  }
}

void TransferAlign1Source(Transfer& io, const Layout& layout, int index, Instruction& instruction) {
  const OperandLayout& fields = layout.ternary.sources[index];
  Operand& source = instruction.sources[index];
  io.Choice("type", fields.type, layout.ternary_types, source.type);
  if (IsMacro(instruction)) {
    TransferMacroRegister(io, fields, source);
    TransferModifiers(io, fields, source);
    source.region = StridedRegion(1);
    io.Filler(fields.vertical, 2);  // <4;1>
    return io.Filler(fields.horizontal, 1);
  }
  if (TransferIsImmediate(io, fields, source)) return io.Number("immediate", fields.immediate, source.immediate);
  TransferPlace(io, fields, source);
  TransferModifiers(io, fields, source);
  Region& region = source.region;
  if (fields.vertical.empty()) {
    uint8_t stride = region.Stride(instruction.execution_size).value_or(Region::kAddressPerRow);
    io.Choice("region", fields.horizontal, kHorizontalStrides, stride);
    region = StridedRegion(stride);
    return;
  }
  io.Choice("region", fields.vertical, layout.ternary_vertical_strides, region.vertical);
  io.Choice("region", fields.horizontal, kHorizontalStrides, region.horizontal);
  if (io.reading()) region = TernaryRegion(region.vertical, region.horizontal);
  io.Require(region == TernaryRegion(region.vertical, region.horizontal), "region");
}

void TransferAlign1Ternary(Transfer& io, const Layout& layout, Instruction& instruction) {
  const OperandLayout& fields = layout.ternary.destination;
  Operand& destination = instruction.destination;
  TransferExecutionSize(io, layout, instruction.execution_size);
  TransferMode(io, layout, false);
  io.Choice("type", fields.type, layout.ternary_types, destination.type);
  IsMacro(instruction) ? TransferMacroRegister(io, fields, destination) : TransferPlace(io, fields, destination);
  io.Choice("destination stride", fields.horizontal, kTernaryDestinationStrides, destination.region.horizontal);
  for (int i = 0; i < 3; ++i) {
    TransferAlign1Source(io, layout, i, instruction);
    io.Require(IsFloat(instruction.sources[i].type) == IsFloat(destination.type), "mix of integers and floats");
  }
}

// A scalar is one vector with a single element enabled.
void TransferAlign16Destination(Transfer& io, const Layout& layout, Instruction& instruction) {
  const OperandLayout& fields = layout.ternary.destination;
  Operand& destination = instruction.destination;
  const uint8_t size = SizeOf(destination.type);
  const uint8_t elements = size == 8 ? 2 : 4;
  const uint8_t components = 4 / elements;
  const auto mask_of = [&](int element) { return ((1 << components) - 1) << (element * components); };

  uint8_t mask = kAllComponents;
  if (!io.reading() && instruction.execution_size == 1) {
    const int element = destination.byte / size % elements;
    mask = mask_of(element);
    destination.byte -= element * size;
    instruction.execution_size = elements;
  } else {
    io.Require(io.reading() || destination.region.horizontal == 1, "destination stride");
  }
  TransferExecutionSize(io, layout, instruction.execution_size);
  TransferPlace(io, fields, destination);
  io.Number("write mask", fields.channels, mask);
  if (io.reading() && mask != kAllComponents) {
    const int element = std::countr_zero(mask) / components;
    io.Require(mask == mask_of(element) && instruction.execution_size == elements, "write mask");
    destination.byte += element * size;
    instruction.execution_size = 1;
  }
}

// Returns whether the source is a scalar. Doubles cannot be replicated, and repeat a pair of components instead.
bool TransferAlign16Source(Transfer& io, const OperandLayout& fields, bool is_scalar, Operand& source) {
  const bool by_swizzle = is_scalar && source.type == Type::kDF;
  bool replicate = is_scalar && !by_swizzle;
  uint8_t swizzle = kSwizzleXyzw;
  if (!io.reading() && by_swizzle) {
    swizzle = source.byte % 16 == 0 ? kSwizzleXyxy : kSwizzleZwzw;
    source.byte &= ~8;
  }
  TransferPlace(io, fields, source);
  io.Flag("replication", fields.replicate, replicate);
  io.Number("swizzle", fields.channels, swizzle);
  if (replicate || swizzle == kSwizzleXyzw) return replicate;
  io.Require(source.type == Type::kDF && (swizzle == kSwizzleXyxy || swizzle == kSwizzleZwzw), "swizzle");
  if (swizzle == kSwizzleZwzw) source.byte += 8;
  return true;
}

void TransferAlign16Types(Transfer& io, const Layout& layout, Instruction& instruction) {
  io.Choice("type", layout.ternary.destination.type, layout.ternary_types, instruction.destination.type);
  Type& first = instruction.sources[0].type;
  io.Choice("type", layout.ternary.sources[0].type, layout.ternary_types, first);
  for (int i = 1; i < 3; ++i) {
    Type& type = instruction.sources[i].type;
    const BitField& field = layout.ternary.sources[i].is_half;
    const bool may_mix = !field.empty() && (first == Type::kF || first == Type::kHF);
    bool is_half = type == Type::kHF;
    if (may_mix) io.Flag("type", field, is_half);
    const Type encoded = !may_mix ? first : is_half ? Type::kHF : Type::kF;
    io.Require(io.reading() || type == encoded, "mix of source types");
    type = encoded;
  }
}

void TransferAlign16Ternary(Transfer& io, const Layout& layout, Instruction& instruction) {
  TransferMode(io, layout, true);
  TransferAlign16Types(io, layout, instruction);
  const uint8_t channels = instruction.execution_size;
  if (IsMacro(instruction)) {
    TransferExecutionSize(io, layout, instruction.execution_size);
    TransferMacroRegister(io, layout.ternary.destination, instruction.destination);
  } else {
    TransferAlign16Destination(io, layout, instruction);
  }
  instruction.destination.region = DestinationRegion(1);
  for (int i = 0; i < 3; ++i) {
    const OperandLayout& fields = layout.ternary.sources[i];
    Operand& source = instruction.sources[i];
    TransferModifiers(io, fields, source);
    if (IsMacro(instruction)) {
      TransferMacroRegister(io, fields, source);
      source.region = StridedRegion(1);
      continue;
    }
    const std::optional<uint8_t> stride = channels == 1 ? 0 : source.region.Stride(channels);
    io.Require(stride && *stride <= 1, "region");
    const bool is_scalar = TransferAlign16Source(io, fields, stride == 0, source);
    io.Require(!io.reading() || is_scalar || instruction.execution_size > 1, "vector source of a scalar instruction");
    source.region = is_scalar ? kScalarRegion : i < 2 ? TernaryRegion(2, 1) : StridedRegion(1);
  }
}

}  // namespace

void TransferExecutionSize(Transfer& io, const Layout& layout, uint8_t& size) {
  io.Choice("execution size", layout.execution_size, kExecutionSizes, size);
}

void TransferRegister(Transfer& io, const OperandLayout& fields, Operand& operand) {
  bool is_general = operand.file == File::kGeneral;
  if (!fields.is_architecture.empty()) {
    bool is_architecture = !is_general;
    io.Flag("register file", fields.is_architecture, is_architecture);
    is_general = !is_architecture;
  } else if (fields.is_general.empty()) {
    io.Require(io.reading() || is_general, "register file");
    is_general = true;
  } else {
    io.Flag("register file", fields.is_general, is_general);
  }
  if (is_general) {
    operand.file = File::kGeneral;
    io.Number("register number", fields.number, operand.number);
  } else {
    constexpr int kReservedFile = 14;
    unsigned number = static_cast<unsigned>(operand.file) << 4 | operand.number;
    io.Require(operand.number < 16, "register number");
    io.Number("register file", fields.number, number);
    io.Require(number >> 4 != kReservedFile, "register file");
    operand.file = static_cast<File>(number >> 4);
    operand.number = number & 15;
  }
  io.Number("subregister", fields.byte, operand.byte);
}

void TransferDestination(Transfer& io, const Layout& layout, Operand& operand) {
  const OperandLayout& fields = layout.basic.destination;
  io.Choice("type", fields.type, layout.register_types, operand.type);
  TransferPlace(io, fields, operand);
  io.Choice("destination stride", fields.horizontal, kHorizontalStrides, operand.region.horizontal);
}

void TransferSource(Transfer& io, const Layout& layout, int index, Operand& operand) {
  const OperandLayout& fields = layout.basic.sources[index];
  if (TransferIsImmediate(io, fields, operand)) return TransferImmediate(io, layout, index, operand);
  io.Choice("type", fields.type, layout.register_types, operand.type);
  TransferPlace(io, fields, operand);
  TransferModifiers(io, fields, operand);
  TransferRegion(io, fields, operand.region);
}

void TransferArithmeticOperands(Transfer& io, const Layout& layout, Instruction& instruction) {
  const uint32_t count = SourceCount(instruction);
  if (count == 3) {
    return layout.IsAllAlign1() ? TransferAlign1Ternary(io, layout, instruction)
                                : TransferAlign16Ternary(io, layout, instruction);
  }
  TransferExecutionSize(io, layout, instruction.execution_size);
  if (IsMacro(instruction)) return TransferMacroMath(io, layout, instruction);
  TransferMode(io, layout, false);
  TransferDestination(io, layout, instruction.destination);
  for (uint32_t i = 0; i < count; ++i) TransferSource(io, layout, i, instruction.sources[i]);
  io.Require(count == 1 || instruction.sources[0].file != File::kImmediate, "immediate in the first of two sources");
}

}  // namespace heddle::gen
