// nop, wait and sync.

#include "isa_backend/gen/sim/action.h"

namespace heddle::gen::sim {
namespace {

class Nothing final : public Action {
 public:
  void Run(Thread&, Channels) const override {}
};

class WaitForBarrier final : public Action {
 public:
  void Run(Thread& thread, Channels channels) const override {
    if ((channels.predicate & 1) == 0) return;
    if (thread.barriers_passed > 0) {
      --thread.barriers_passed;
    } else {
      thread.state = Thread::State::kAtBarrier;
    }
  }
};

class WaitForTokens final : public Action {
 public:
  WaitForTokens(uint32_t tokens, Scoreboard::Use use) : tokens_(tokens), use_(use) {}

  void Run(Thread& thread, Channels) const override { thread.scoreboard.WaitForTokens(tokens_, use_); }

 private:
  uint32_t tokens_;
  Scoreboard::Use use_;
};

}  // namespace

ActionOr CompileSynchronization(const Instruction& instruction) {
  const Operand& source = instruction.sources[0];
  if (instruction.opcode == Opcode::kNop) return std::make_unique<Nothing>();
  if (instruction.opcode == Opcode::kWait) {
    if (source.file == File::kNotification && source.byte == 0) return std::make_unique<WaitForBarrier>();
    return absl::UnimplementedError("waiting for the host is not modelled");
  }
  const uint32_t tokens = source.file == File::kImmediate ? source.immediate : ~0U;
  switch (instruction.sync) {
    case SyncFunction::kNop:
      return std::make_unique<Nothing>();
    case SyncFunction::kAllRead:
      return std::make_unique<WaitForTokens>(tokens, Scoreboard::Use::kWaitSource);
    case SyncFunction::kAllWrite:
      return std::make_unique<WaitForTokens>(tokens, Scoreboard::Use::kWaitDestination);
    case SyncFunction::kBarrier:
      return std::make_unique<WaitForBarrier>();
    default:
      return absl::UnimplementedError("waiting for the host is not modelled");
  }
}

}  // namespace heddle::gen::sim
