// Divergent control flow. A branch parks the channels that leave at the instruction where they go on, and the thread
// jumps only once none of the branch's channels is left at the next instruction.

#include <optional>

#include "absl/strings/str_format.h"
#include "isa_backend/gen/sim/action.h"
#include "isa_backend/gen/sim/kernel.h"
#include "platform/base/status_macros.h"

namespace heddle::gen::sim {
namespace {

// The thread's channels that a branch governs.
class Window {
 public:
  explicit Window(const Instruction& instruction)
      : scalar_(instruction.execution_size == 1),
        offset_(instruction.channel_offset),
        all_(scalar_ ? ~0U : FirstChannels(instruction.execution_size) << offset_) {}

  uint32_t Active(const Thread& thread) const { return thread.active & all_; }
  // A branch of one channel takes them all along.
  uint32_t Selected(const Thread& thread, Channels channels) const {
    return Active(thread) & (scalar_ ? -(channels.predicate & 1) : channels.predicate << offset_);
  }
  bool IsScalar() const { return scalar_; }

 private:
  bool scalar_;
  uint32_t offset_;
  uint32_t all_;
};

void Park(Thread& thread, uint32_t channels, uint32_t step) {
  thread.parked.Park(channels, step);
  thread.active &= ~channels;
}

// if, else, endif, break, cont, halt, join and a forward goto.
class Forward final : public Action {
 public:
  enum class Leaving : uint8_t { kNone, kSelected, kUnselected };

  Forward(const Instruction& instruction, Leaving leaving, uint32_t resume, uint32_t skip)
      : window_(instruction), leaving_(leaving), resume_(resume), skip_(skip) {}

  void Run(Thread& thread, Channels channels) const override {
    if (leaving_ == Leaving::kUnselected) channels.predicate = ~channels.predicate;
    if (leaving_ != Leaving::kNone) Park(thread, window_.Selected(thread, channels), resume_);
    thread.active |= thread.parked.Release(thread.next);
    if (window_.Active(thread) == 0) thread.next = skip_;
  }

 private:
  Window window_;
  Leaving leaving_;
  uint32_t resume_;
  uint32_t skip_;
};

// while and a backward goto.
class Backward final : public Action {
 public:
  Backward(const Instruction& instruction, uint32_t head) : window_(instruction), head_(head) {}

  void Run(Thread& thread, Channels channels) const override {
    const uint32_t repeating = window_.Selected(thread, channels);
    if (repeating == 0) return;
    Park(thread, window_.Active(thread) & ~repeating, thread.next);
    thread.next = head_;
  }

 private:
  Window window_;
  uint32_t head_;
};

// Returns whether there is an instruction at `offset`.
bool JumpToOffset(Thread& thread, int64_t offset) {
  const absl::StatusOr<uint32_t> step = thread.kernel->StepAt(offset);
  step.ok() ? static_cast<void>(thread.next = *step) : thread.Fail(std::string(step.status().message()));
  return step.ok();
}

// Where jmpi, call and calla go: a step, or `base` bytes into the kernel plus the dword in a register.
struct Target {
  void Jump(Thread& thread) const {
    if (in_register) {
      JumpToOffset(thread, base + thread.registers.Get<int32_t>(*in_register));
    } else {
      thread.next = step;
    }
  }

  uint32_t step = 0;
  std::optional<uint32_t> in_register;
  int64_t base = 0;
};

Footprint FootprintAt(std::optional<uint32_t> offset, uint32_t bytes) {
  return offset && *offset < kGeneralBytes ? Footprint::Range(*offset, *offset + bytes) : Footprint();
}

class Jump final : public Action {
 public:
  explicit Jump(Target target) : target_(target) {}

  void Run(Thread& thread, Channels channels) const override {
    if (channels.predicate & 1) target_.Jump(thread);
  }
  Accesses AccessesOf(Thread*, uint32_t) const override { return {{FootprintAt(target_.in_register, 4)}, {}}; }

 private:
  Target target_;
};

// What call leaves for ret.
struct ReturnRecord {
  uint32_t address;  // In the instruction heap.
  uint32_t outer_call;
};

class Call final : public Action {
 public:
  Call(const Instruction& instruction, Target target, uint32_t record, uint32_t return_address)
      : window_(instruction), target_(target), record_(record), return_address_(return_address) {}

  void Run(Thread& thread, Channels channels) const override {
    const uint32_t calling = window_.Selected(thread, channels);
    if (window_.IsScalar() ? (channels.enabled & 1) == 0 : calling == 0) return;
    Park(thread, window_.Active(thread) & ~calling, thread.next);
    target_.Jump(thread);
    thread.registers.Get<ReturnRecord>(record_) = {return_address_, thread.in_call};
    thread.in_call = calling;
  }
  Accesses AccessesOf(Thread*, uint32_t) const override {
    return {{FootprintAt(target_.in_register, 4)}, FootprintAt(record_, sizeof(ReturnRecord))};
  }

 private:
  Window window_;
  Target target_;
  uint32_t record_;
  uint32_t return_address_;
};

class Return final : public Action {
 public:
  Return(const Instruction& instruction, uint32_t record) : window_(instruction), record_(record) {}

  void Run(Thread& thread, Channels channels) const override {
    const ReturnRecord record = thread.registers.Get<ReturnRecord>(record_);
    const uint32_t returning = window_.Selected(thread, channels);
    const uint32_t next = thread.next;
    if (!JumpToOffset(thread, int64_t{record.address} - thread.kernel->heap_offset())) return;
    Park(thread, returning, thread.next);
    thread.in_call &= ~returning;
    if (thread.in_call == 0) {
      thread.in_call = record.outer_call;
    } else {
      thread.next = next;
    }
  }
  Accesses AccessesOf(Thread*, uint32_t) const override { return {{FootprintAt(record_, sizeof(ReturnRecord))}, {}}; }

 private:
  Window window_;
  uint32_t record_;
};

absl::StatusOr<Target> TargetOf(const Kernel& kernel, uint32_t index) {
  const Instruction& instruction = kernel.InstructionOf(index);
  const int64_t origin = instruction.opcode == Opcode::kCalla ? -kernel.heap_offset() : kernel.OffsetOf(index);
  Target target;
  if (!HasTargetInRegister(instruction)) {
    ASSIGN_OR_RETURN(target.step, kernel.StepAt(origin + instruction.jip));
    return target;
  }
  ASSIGN_OR_RETURN(target.in_register, OffsetOf(instruction.sources[0], sizeof(int32_t)));
  // Before Gen12, jmpi counts from the instruction after it.
  const bool from_next = instruction.opcode == Opcode::kJmpi && kernel.generation().id < hw::GenerationId::kGen12Lp;
  if (kernel.generation().id == hw::GenerationId::kGen7)
    return absl::UnimplementedError("Gen7's jumps through a register are not modelled");
  target.base = from_next ? origin + instruction.Bytes() : origin;
  return target;
}

ActionOr CompileStructuredBranch(const Kernel& kernel, uint32_t index) {
  using enum Opcode;
  using enum Forward::Leaving;
  const Instruction& instruction = kernel.InstructionOf(index);
  const auto step_at = [&](int32_t distance) { return kernel.StepAt(kernel.OffsetOf(index) + distance); };
  // An outermost endif or join has nowhere to skip to.
  ASSIGN_OR_RETURN(const uint32_t jip, instruction.jip == 0 ? index + 1 : step_at(instruction.jip));
  ASSIGN_OR_RETURN(const uint32_t uip, step_at(instruction.uip));
  const auto forward = [&](Forward::Leaving leaving, uint32_t resume) -> ActionOr {
    return std::make_unique<Forward>(instruction, leaving, resume, jip);
  };
  switch (instruction.opcode) {
    case kIf:
      if (instruction.branch_control) break;
      return forward(kUnselected, jip);
    case kElse:
      return forward(kSelected, instruction.branch_control ? uip : jip);
    case kEndif:
    case kJoin:
      return forward(kNone, jip);
    case kBreak:  // Its UIP is the loop's while.
      return forward(kSelected, uip + 1);
    case kCont:
    case kHalt:
      return forward(kSelected, uip);
    case kGoto:
      if (!instruction.branch_control && !kernel.generation().goto_jumps_on_true) {
        if (uip > index) return forward(kUnselected, uip);
        break;
      }
      if (uip > index) return forward(kSelected, uip);
      return std::make_unique<Backward>(instruction, uip);
    case kWhile:
      return std::make_unique<Backward>(instruction, jip);
    default:
      break;
  }
  return absl::UnimplementedError("the branch is not modelled");
}

}  // namespace

ActionOr CompileBranch(const Kernel& kernel, uint32_t index) {
  const Instruction& instruction = kernel.InstructionOf(index);
  if (instruction.destination.indirect || instruction.sources[0].indirect) {
    return absl::UnimplementedError("a branch with an indirect operand is not modelled");
  }
  switch (instruction.opcode) {
    case Opcode::kJmpi: {
      ASSIGN_OR_RETURN(const Target target, TargetOf(kernel, index));
      return std::make_unique<Jump>(target);
    }
    case Opcode::kCall:
    case Opcode::kCalla: {
      ASSIGN_OR_RETURN(const Target target, TargetOf(kernel, index));
      ASSIGN_OR_RETURN(const uint32_t record, OffsetOf(instruction.destination, sizeof(ReturnRecord)));
      return std::make_unique<Call>(instruction, target, record, kernel.heap_offset() + kernel.OffsetOf(index + 1));
    }
    case Opcode::kRet: {
      ASSIGN_OR_RETURN(const uint32_t record, OffsetOf(instruction.sources[0], sizeof(ReturnRecord)));
      return std::make_unique<Return>(instruction, record);
    }
    default:
      return CompileStructuredBranch(kernel, index);
  }
}

}  // namespace heddle::gen::sim
