#pragma once

#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "gpu_hw/generation.h"
#include "isa_backend/gen/isa/instruction.h"
#include "isa_backend/gen/sim/thread.h"

namespace heddle::gen::sim {

// Bit 0 is the instruction's first channel.
struct Channels {
  uint32_t enabled = 0;  // By the execution mask and, except for sel, by the predicate.
  uint32_t predicate = ~0U;
};

// What an instruction does, with all that its encoding settles worked out beforehand.
class Action {
 public:
  virtual ~Action() = default;

  virtual void Run(Thread& thread, Channels channels) const = 0;

  // The general registers that Run would touch. Null `thread` asks for those that do not depend on a0.
  virtual Accesses AccessesOf(Thread* /*thread*/, uint32_t /*channels*/) const { return {}; }
};

using ActionOr = absl::StatusOr<std::unique_ptr<Action>>;

// Each fails for an instruction that is not modelled.
ActionOr CompileArithmetic(const hw::Generation& generation, const Instruction& instruction);
ActionOr CompileSend(const hw::Generation& generation, const Instruction& instruction);
ActionOr CompileSynchronization(const Instruction& instruction);
// `kernel` has the offsets of all its instructions, and this is the one at `index`.
ActionOr CompileBranch(const Kernel& kernel, uint32_t index);

}  // namespace heddle::gen::sim
