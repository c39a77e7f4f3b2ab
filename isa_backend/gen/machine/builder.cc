#include "isa_backend/gen/machine/builder.h"

#include <algorithm>

#include "isa_backend/gen/isa/opcodes.h"

namespace heddle::gen::machine {
namespace {

bool Commutes(Opcode opcode) {
  using enum Opcode;
  return opcode == kAdd || opcode == kMul || opcode == kAnd || opcode == kOr || opcode == kXor;
}

}  // namespace

void Builder::EnterBlock(uint32_t block, uint32_t constants_block) {
  block_ = block;
  constants_block_ = constants_block;
}

Ref Builder::Whole(Type type, bool is_scalar, uint32_t variable) const {
  const auto pitch = static_cast<uint8_t>(is_scalar ? 0 : SizeOf(type));
  return {.kind = Ref::Kind::kVariable,
          .type = type,
          .pitch = pitch,
          .run_bytes = static_cast<uint16_t>(kWidestRun * pitch),
          .variable = variable};
}

Ref Builder::Temporary(Type type, bool is_scalar) {
  const Variable variable = is_scalar ? Program::Shaped(Variable::Kind::kScalar, SizeOf(type))
                                      : Program::Shaped(Variable::Kind::kVector, width() * SizeOf(type));
  return Whole(type, is_scalar, program_.Add(variable));
}

Ref Builder::Discard(Type type, bool is_scalar) const {
  Ref ref = Whole(type, is_scalar, 0);
  ref.kind = Ref::Kind::kNone;
  return ref;
}

std::vector<Ref> Builder::Planes(Variable::Kind kind, Type type, uint32_t planes, uint8_t lanes, bool is_scalar) {
  const uint32_t plane_bytes = lanes * SizeOf(type);
  const uint32_t messages = is_scalar ? 1 : width() / lanes;
  Variable variable = Program::Shaped(kind, messages * planes * plane_bytes);
  // Several planes never coincide with a vector, and are easier to place without its alignment.
  if (planes > 1) variable.alignment = std::min<uint16_t>(variable.alignment, 2 * hw::kRegisterBytes);
  std::vector<Ref> refs(planes, Whole(type, is_scalar, program_.Add(variable)));
  for (uint32_t plane = 0; plane < planes; ++plane) {
    refs[plane].offset = plane * plane_bytes;
    if (is_scalar || planes == 1) continue;
    refs[plane].run = lanes;
    refs[plane].run_bytes = planes * plane_bytes;
  }
  return refs;
}

Ref Builder::Registers(Variable::Kind kind, uint32_t bytes) {
  Variable variable = Program::Shaped(kind, bytes);
  variable.alignment = hw::kRegisterBytes;
  return Whole(Type::kD, true, program_.Add(variable));
}

Ref Builder::Input(Type type, uint32_t address, bool is_scalar) {
  const Ref input = Temporary(type, is_scalar);
  Variable& variable = program_.variables[input.variable];
  variable.address = address;
  variable.is_input = true;
  return input;
}

Op& Builder::Append(Op op, bool is_scalar) {
  op.channels = is_scalar ? 1 : width();
  op.no_mask |= is_scalar;
  return program_.blocks[block_].ops.emplace_back(op);
}

Ref Builder::Copy(const Ref& ref) {
  const Ref copy = Temporary(ref.type, ref.IsScalar());
  Move(copy, ref);
  return copy;
}

// Before Align1 such an instruction takes no strides.
Ref Builder::TernarySource(const Ref& ref) {
  return generation().has_align1_ternary || ref.pitch <= SizeOf(ref.type) ? InRegister(ref) : Copy(ref);
}

Op& Builder::Compute(Opcode opcode, const Ref& destination, Ref a, Ref b, Ref c) {
  const Form form = Describe(opcode).form;
  if (form == Form::kBinary) {
    if (a.IsImmediate() && Commutes(opcode)) std::swap(a, b);
    a = InRegister(a);
    if (SizeOf(b.type) == 8) b = InRegister(b);
  } else if (form == Form::kTernary) {
    a = TernarySource(a);
    b = TernarySource(b);
    if (!generation().has_align1_ternary || SizeOf(c.type) != 2) c = TernarySource(c);
    // Its destination's subregister counts in qwords.
    if (generation().has_align1_ternary) Align(destination, 8);
  }
  return Append({.opcode = opcode, .destination = destination, .sources = {a, b, c}}, destination.IsScalar());
}

void Builder::Math(MathFunction function, const Ref& destination, const Ref& a, const Ref& b) {
  // Where math takes no immediates, Intel's assembler allows it no modifiers either.
  const bool needs_copy = a.IsModified() && !generation().has_math_immediates;
  Compute(Opcode::kMath, destination, needs_copy ? Copy(a) : a, InRegister(b)).math = function;
}

Ref Builder::InRegister(const Ref& ref) {
  if (!ref.IsImmediate()) return ref;
  const Type bits = SizeOf(ref.type) == 8 ? Type::kDF : Type::kD;
  const auto [entry, is_new] = constants_.try_emplace(std::tuple(constants_block_, SizeOf(bits), ref.immediate));
  if (is_new) {
    entry->second = Temporary(bits, true);
    program_.blocks[constants_block_].ops.push_back(
        {.no_mask = true, .destination = entry->second, .sources = {Ref::Constant(bits, ref.immediate)}});
  }
  return entry->second.As(ref.type);
}

Ref Builder::BarrierHeader() {
  if (barrier_header_.IsVariable()) return barrier_header_;
  barrier_header_ = Whole(Type::kUD, false, program_.Add(Program::Shaped(Variable::Kind::kShared, hw::kRegisterBytes)));
  program_.blocks.front().ops.push_back(
      {.opcode = Opcode::kAnd,
       .channels = hw::kRegisterBytes / 4,
       .no_mask = true,
       .destination = barrier_header_,
       .sources = {Program::HeaderDword(2), Ref::Constant(Type::kUD, generation().barrier_id_mask)}});
  return barrier_header_;
}

std::optional<Ref> Builder::AsPayload(std::span<const Element> elements, uint8_t lanes) {
  const Ref first = elements.front().low.As(Type::kD);
  if (!first.IsVariable() || first.offset % hw::kRegisterBytes != 0 || first.run < lanes ||
      (elements.size() > 1 && first.run != lanes)) {
    return std::nullopt;
  }
  Ref expected = first;
  for (const Element& element : elements) {
    if (element.low.As(Type::kD) != expected || expected.pitch != element.Bytes()) return std::nullopt;
    if (element.Bytes() == 8 && element.high.As(Type::kD) != expected.As(Type::kD, 4)) return std::nullopt;
    expected.offset += lanes * element.Bytes();
  }
  return first;
}

Ref Builder::Payload(std::span<const Element> elements, uint8_t lanes, bool is_scalar, bool has_header) {
  uint16_t offset = has_header ? hw::kRegisterBytes : 0;
  uint16_t message_bytes = offset;
  for (const Element& element : elements) message_bytes += lanes * element.Bytes();
  const bool is_plain = !has_header && elements.size() == 1;
  const uint32_t bytes = message_bytes * (is_scalar ? 1 : width() / lanes);
  const uint32_t variable = is_plain ? program_.Add(Program::Shaped(Variable::Kind::kPayload, bytes))
                                     : Registers(Variable::Kind::kPayload, bytes).variable;
  const auto plane_of = [&](const Element& element) {
    Ref plane = Whole(element.Bytes() == 8 ? Type::kUQ : Type::kD, is_scalar, variable);
    if (is_plain || is_scalar) return plane;
    plane.run = lanes;
    plane.run_bytes = message_bytes;
    return plane;
  };
  for (const Element& element : elements) {
    const Ref plane = plane_of(element).As(Type::kD, offset);
    Move(plane, element.low.As(Type::kD));
    if (element.Bytes() == 8) Move(plane.As(Type::kD, 4), element.high.As(Type::kD));
    offset += lanes * element.Bytes();
  }
  return plane_of(elements.front());
}

void Builder::Align(const Ref& ref, uint16_t bytes) {
  uint16_t& alignment = program_.variables[ref.variable].alignment;
  alignment = std::max(alignment, bytes);
}

Ref Builder::Share(const Ref& vector) {
  program_.variables[vector.variable].kind = Variable::Kind::kShared;
  return vector;
}

}  // namespace heddle::gen::machine
