#pragma once

#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "isa_backend/gen/machine/program.h"

namespace heddle::gen::machine {

// What a message holds for each lane in one plane: a dword, or with `high` the halves of a qword.
struct Element {
  Ref low;
  Ref high;

  uint32_t Bytes() const { return high.kind == Ref::Kind::kNone ? 4 : 8; }
};

// Appends operations to a program, and puts operands into the forms that the hardware takes.
class Builder {
 public:
  explicit Builder(Program& program) : program_(program) {}

  Program& program() { return program_; }
  const hw::Generation& generation() const { return *program_.generation; }
  uint8_t width() const { return program_.width; }

  // Constants that need a register are loaded in `constants_block`, which must dominate `block`.
  void EnterBlock(uint32_t block, uint32_t constants_block);

  Ref Temporary(Type type, bool is_scalar);
  // The same shape with no variable, as the destination of a comparison.
  Ref Discard(Type type, bool is_scalar) const;
  // Room for `planes` values of each lane, grouped by the `lanes` of one message. A scalar takes the first lane's
  // place.
  std::vector<Ref> Planes(Variable::Kind kind, Type type, uint32_t planes, uint8_t lanes, bool is_scalar);
  // Whole registers, seen as their first dword.
  Ref Registers(Variable::Kind kind, uint32_t bytes);
  // A value that the hardware puts at `address` before the thread starts.
  Ref Input(Type type, uint32_t address, bool is_scalar);

  // The reference is good until the next call.
  Op& Append(Op op, bool is_scalar);
  Op& Compute(Opcode opcode, const Ref& destination, Ref a, Ref b = {}, Ref c = {});
  Op& Move(const Ref& destination, const Ref& source) { return Compute(Opcode::kMov, destination, source); }
  void Math(MathFunction function, const Ref& destination, const Ref& a, const Ref& b = {});

  // An immediate becomes a scalar; anything else stays.
  Ref InRegister(const Ref& ref);
  // The payload that names the group's barrier, made once at the start.
  Ref BarrierHeader();
  // The elements as consecutive planes of a message, after a register for its header if it has one.
  Ref Payload(std::span<const Element> elements, uint8_t lanes, bool is_scalar, bool has_header = false);
  // Where they lie in that form already, if they do.
  static std::optional<Ref> AsPayload(std::span<const Element> elements, uint8_t lanes);
  void Align(const Ref& ref, uint16_t bytes);
  // Keeps a vector from being merged with others, because it is read across lanes or written in parts.
  Ref Share(const Ref& vector);

 private:
  Ref Whole(Type type, bool is_scalar, uint32_t variable) const;
  Ref Copy(const Ref& ref);
  Ref TernarySource(const Ref& ref);

  Program& program_;
  Ref barrier_header_;
  uint32_t block_ = 0;
  uint32_t constants_block_ = 0;
  absl::flat_hash_map<std::tuple<uint32_t, uint32_t, uint64_t>, Ref> constants_;  // By block, size and bits.
};

}  // namespace heddle::gen::machine
