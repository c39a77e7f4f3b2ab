// The machine IR: EU operations on variables that have no registers yet.
//
// An operation covers either all lanes of the thread, under the execution mask, or one scalar, whatever the mask. It
// may be wider than any instruction; emission splits it. Flags are physical already, and are never live between blocks.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "gpu_hw/generation.h"
#include "isa_backend/gen/isa/instruction.h"
#include "isa_backend/gen/isa/messages.h"

namespace heddle::gen::machine {

// No message takes more lanes, and no instruction more dwords.
inline constexpr uint8_t kWidestRun = 16;

struct Variable {
  enum class Kind : uint8_t {
    kScalar,   // One value.
    kVector,   // One value for each lane, which only that lane writes and reads.
    kPayload,  // Assembled piece by piece for a message.
    kShared,   // Anything else: written without the mask, read across lanes, or holding several values.
  };

  Kind kind = Kind::kShared;
  uint16_t bytes = 0;
  uint16_t alignment = 0;
  std::optional<uint16_t> address;  // In the register file. Inputs have one from the start.
  bool is_input = false;
  bool may_spill = true;
};

// An operand.
struct Ref {
  enum class Kind : uint8_t {
    kNone,
    kVariable,
    kImmediate,
    kSpillBytes,  // An immediate: where the spills end in the thread's scratch space.
  };

  Kind kind = Kind::kNone;
  Type type = Type::kUD;
  bool negate = false;
  bool absolute = false;

  // Lane i is at byte offset + i / run * run_bytes + i % run * pitch of the variable. A scalar has no pitch.
  uint8_t pitch = 0;
  uint8_t run = kWidestRun;
  uint16_t run_bytes = 0;
  uint16_t offset = 0;
  uint32_t variable = 0;

  uint64_t immediate = 0;

  static Ref Constant(Type type, uint64_t bits) { return {.kind = Kind::kImmediate, .type = type, .immediate = bits}; }
  static Ref Dword(uint32_t value) { return Constant(Type::kD, value); }

  bool IsVariable() const { return kind == Kind::kVariable; }
  bool IsImmediate() const { return kind == Kind::kImmediate; }
  bool IsScalar() const { return pitch == 0; }
  bool IsModified() const { return negate || absolute; }
  uint32_t OffsetOf(uint32_t lane) const { return offset + lane / run * run_bytes + lane % run * pitch; }

  // The part of each element that starts at `byte`.
  Ref As(Type part, uint32_t byte = 0) const;
  // One lane's element, as a scalar.
  Ref Lane(uint32_t lane) const;
  Ref Negated() const;

  bool operator==(const Ref&) const = default;
};

enum class Action : uint8_t {
  kCompute,       // One `opcode`.
  kUndefined,     // Starts the destination's life, with no instruction.
  kLaneIndices,   // Each lane's index, as words.
  kMultiplyHigh,  // The upper half of a product of dwords.
  kShuffle,       // The dword of sources[0] at the byte offset in sources[1].
  kBallot,   // `flag`, and the destination if any, get a bit for each active lane whose source, if any, is not zero.
  kSend,     // `request`, with sources[0] and sources[1] as its payloads.
  kAwait,    // Waits until the source has arrived.
  kBarrier,  // Signals with the header in sources[0], and waits for the group.
};

struct Op {
  Action action = Action::kCompute;
  Opcode opcode = Opcode::kMov;
  MathFunction math = MathFunction::kNone;
  uint8_t channels = 1;
  bool no_mask = false;

  Predicate predicate = Predicate::kNone;
  bool invert_predicate = false;
  Condition condition = Condition::kNone;
  uint8_t flag = 0;
  bool saturate = false;

  Ref destination;
  std::array<Ref, 3> sources;

  Request request;           // Of one message; a wider operation sends several.
  bool has_effects = false;  // Stays although nothing reads its result, and keeps its order among memory accesses.

  bool ReadsFlag() const { return predicate != Predicate::kNone; }
  bool WritesFlag() const;
  // A move of bits from one variable to another.
  bool IsCopy() const;
  // Whether the destination may take the source's registers, because no lane is written before it has been read.
  bool ReadsInPlace(const Ref& source) const;

  template <typename Visit>
  void ForEachRead(Visit visit) const {
    for (const Ref& source : sources) {
      if (source.IsVariable()) visit(source);
    }
  }
};

// Where a block's lanes go next.
struct Exit {
  // None for the last block. Of two, the lanes whose flag is set, or clear if inverted, go to the first.
  std::vector<uint32_t> targets;
  uint8_t flag = 0;
  bool invert = false;
  // It parks lanes until the thread reaches their target. Otherwise the whole thread jumps.
  bool is_masked = false;
};

struct Block {
  std::vector<Op> ops;
  Exit exit;
  uint32_t loop_depth = 0;
};

// Consecutive blocks. Only `last` branches back, and then goes on to the next block.
struct Loop {
  uint32_t first;
  uint32_t last;
  bool is_divergent = false;  // Lanes may leave at different times.
};

struct Program {
  // r0, which messages about the thread itself take as their header.
  static constexpr uint32_t kHeader = 0;

  static Ref HeaderDword(uint32_t index) {
    return {.kind = Ref::Kind::kVariable, .offset = static_cast<uint16_t>(index * 4), .variable = kHeader};
  }

  Program(const hw::Generation& target, uint32_t lanes);

  uint32_t Add(const Variable& variable);
  // How many bytes of scalars or whole registers `bytes` take, and how they are aligned.
  static Variable Shaped(Variable::Kind kind, uint32_t bytes);
  // Whether `ref` is all of its variable, in the plain layout.
  bool IsWhole(const Ref& ref) const;

  const hw::Generation* generation;
  uint8_t width;
  std::vector<Variable> variables;
  std::vector<Block> blocks;  // In the order of the code. Every edge but a loop's back edge goes forward.
  std::vector<Loop> loops;    // Inner loops come before those around them.
  uint32_t spill_bytes = 0;
  std::vector<uint32_t> spilled;  // The variables that live there.
};

}  // namespace heddle::gen::machine
