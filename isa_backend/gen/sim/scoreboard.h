// Checks Gen12's software scoreboard along the path that a thread takes.
//
// The simulator completes each instruction at once, so a missing wait would go unseen. This keeps what the hardware
// might still have in flight: the last few in-order instructions, and the owner of each token.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "isa_backend/gen/isa/instruction.h"

namespace heddle::gen::sim {

using RegisterSet = unsigned __int128;

// The bytes of the general registers that an operand touches.
struct Footprint {
  uint16_t begin = 0;
  uint16_t end = 0;
  uint64_t bytes = ~uint64_t{0};  // Bit i is byte begin + i. Bytes past the 64th all count.

  static Footprint Range(uint32_t begin, uint32_t end) {
    return {static_cast<uint16_t>(begin), static_cast<uint16_t>(end)};
  }
  RegisterSet Registers() const;
  bool Overlaps(const Footprint& other) const;
};

struct Accesses {
  Accesses() = default;
  Accesses(const std::array<Footprint, 3>& read, Footprint written);

  std::array<Footprint, 3> sources;
  Footprint destination;
  RegisterSet read_registers = 0;
  RegisterSet written_registers = 0;
};

// Where an instruction executes. Each shared function is a pipe too, under its own number.
enum class Pipe : uint8_t { kNone = 0, kMath = 16, kInOrder };

class ScoreboardChecker {
 public:
  // Without `follows_pipeline`, only tokens are checked.
  void Reset(bool follows_pipeline);
  // A jump takes longer than the in-order pipeline. Intel's compiler relies on that.
  void DrainPipeline() { completed_ = issued_; }

  // Applies an instruction's waits, and moves the in-order pipeline on. This happens even with every channel off.
  void Issue(const Scoreboard& scoreboard, Pipe pipe);
  void WaitForTokens(uint32_t tokens, Scoreboard::Use use);

  // Whether Access would neither find nor record anything.
  bool Ignores(const Accesses& accesses, Pipe pipe) const {
    return !follows_pipeline_ && pipe == Pipe::kInOrder && !MayMeetToken(accesses);
  }

  // Records the accesses of the instruction just issued, or describes the wait that it lacks.
  std::optional<std::string> Access(const Accesses& accesses, const Scoreboard& scoreboard, Pipe pipe);

 private:
  // An in-order result needs no wait once this many instructions have followed it.
  static constexpr uint32_t kPipelineDepth = 10;
  static constexpr uint32_t kSlots = 16;

  bool MayMeetToken(const Accesses& accesses) const {
    return (((accesses.read_registers | accesses.written_registers) & being_written_) |
            (accesses.written_registers & being_read_)) != 0;
  }
  std::optional<std::string> FindPipelineHazard(const Accesses& accesses, Pipe pipe) const;
  std::optional<std::string> FindTokenHazard(const Accesses& accesses, Pipe pipe) const;

  bool follows_pipeline_ = true;
  std::array<Accesses, kSlots> pipeline_;  // By number modulo kSlots.
  uint64_t issued_ = 0;
  uint64_t completed_ = 0;

  std::array<Accesses, kSlots> owners_;
  std::array<Pipe, kSlots> pipes_ = {};
  // A pipe reads its sources in order. These are the tokens still reading that are ahead of each in its pipe.
  std::array<uint32_t, kSlots> ahead_ = {};
  uint32_t reading_tokens_ = 0;
  uint32_t writing_tokens_ = 0;
  RegisterSet being_read_ = 0;
  RegisterSet being_written_ = 0;
};

}  // namespace heddle::gen::sim
