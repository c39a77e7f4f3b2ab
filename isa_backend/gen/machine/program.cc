#include "isa_backend/gen/machine/program.h"

#include <algorithm>
#include <bit>

#include "platform/base/arithmetic.h"

namespace heddle::gen::machine {

Ref Ref::As(Type part, uint32_t byte) const {
  Ref result = *this;
  result.type = part;
  if (IsVariable()) {
    result.offset += byte;
  } else {
    result.immediate = immediate >> (byte * 8) & ~uint64_t{0} >> (64 - SizeOf(part) * 8);
  }
  return result;
}

Ref Ref::Lane(uint32_t lane) const {
  Ref result = *this;
  result.offset = OffsetOf(lane);
  result.pitch = result.run_bytes = 0;
  return result;
}

Ref Ref::Negated() const {
  Ref result = *this;
  if (IsVariable()) {
    result.negate = !negate;
  } else {
    const uint64_t sign = uint64_t{1} << (SizeOf(type) * 8 - 1);
    result.immediate = IsFloat(type) ? immediate ^ sign : -immediate & (2 * sign - 1);
  }
  return result;
}

bool Op::WritesFlag() const {
  return action == Action::kBallot || (condition != Condition::kNone && opcode != Opcode::kSel);
}

bool Op::IsCopy() const {
  const Ref& source = sources[0];
  return action == Action::kCompute && opcode == Opcode::kMov && !ReadsFlag() && !WritesFlag() && !saturate &&
         destination.IsVariable() && source.IsVariable() && !source.IsModified() && source.type == destination.type;
}

bool Op::ReadsInPlace(const Ref& source) const {
  if (action != Action::kCompute && action != Action::kMultiplyHigh) return false;
  if (channels == 1) return true;
  return source.pitch == destination.pitch && source.offset < source.pitch && destination.offset < destination.pitch &&
         source.run_bytes == source.run * source.pitch && destination.run_bytes == destination.run * destination.pitch;
}

Program::Program(const hw::Generation& target, uint32_t lanes) : generation(&target), width(lanes) {
  Add({.bytes = hw::kRegisterBytes, .alignment = hw::kRegisterBytes, .address = 0, .is_input = true});
}

uint32_t Program::Add(const Variable& variable) {
  variables.push_back(variable);
  return variables.size() - 1;
}

// Vectors of one size are aligned to it, so that they either coincide or do not overlap at all.
Variable Program::Shaped(Variable::Kind kind, uint32_t bytes) {
  if (kind != Variable::Kind::kScalar) bytes = RoundUp(bytes, hw::kRegisterBytes);
  const uint32_t alignment = std::min(uint32_t{1} << std::countr_zero(bytes), 8 * hw::kRegisterBytes);
  return {.kind = kind, .bytes = static_cast<uint16_t>(bytes), .alignment = static_cast<uint16_t>(alignment)};
}

bool Program::IsWhole(const Ref& ref) const {
  if (!ref.IsVariable() || ref.offset != 0) return false;
  const uint32_t size = SizeOf(ref.type);
  if (ref.IsScalar()) return variables[ref.variable].bytes == size;
  return ref.pitch == size && ref.run_bytes == ref.run * size && variables[ref.variable].bytes == width * size;
}

}  // namespace heddle::gen::machine
