// Gen12 leaves dependences between instructions to the compiler.
//
// Arithmetic completes in order, and a reader names how far back its producer is. Sends and math complete in any order;
// each takes a token, in rotation, and whoever touches its registers waits for that. A forward data-flow analysis finds
// what may still be in flight at each block. Branches are not counted in distances, which only makes a wait earlier.
#include "isa_backend/gen/machine/scoreboard.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "isa_backend/gen/isa/opcodes.h"

namespace heddle::gen::machine {
namespace {

using hw::kRegisterBytes;
using Registers = unsigned __int128;

// An in-order instruction has completed once this many have followed it.
constexpr uint32_t kPipelineDepth = 10;
constexpr uint32_t kMaxTokens = 16;

// General registers, and a0 in the place of r0, which is never written.
constexpr Registers kAddressRegister = 1;

struct Access {
  Registers read = 0;
  Registers written = 0;

  void operator|=(const Access& other) {
    read |= other.read;
    written |= other.written;
  }
  bool operator==(const Access&) const = default;
};

Registers Range(uint32_t start, uint32_t bytes) {
  if (bytes == 0) return 0;
  const uint32_t first = start / kRegisterBytes;
  return ((Registers{2} << ((start + bytes - 1) / kRegisterBytes - first)) - 1) << first & ~kAddressRegister;
}

Registers Touched(const Operand& operand, uint32_t bytes) {
  if (operand.file == File::kAddress || operand.indirect) return kAddressRegister;
  return operand.file == File::kGeneral ? Range(operand.number * kRegisterBytes + operand.byte, bytes) : 0;
}

Access AccessOf(const Line& line) {
  const Instruction& instruction = line.instruction;
  const auto& [first, second, third] = instruction.sources;
  if (Describe(instruction.opcode).form == Form::kSend) {
    const Message& message = instruction.message;
    return {Touched(first, message.PayloadRegisters() * kRegisterBytes) |
                Touched(second, message.SecondPayloadRegisters() * kRegisterBytes),
            Touched(instruction.destination, message.ResponseRegisters() * kRegisterBytes)};
  }
  const uint32_t last = instruction.execution_size - 1;
  const Operand& destination = instruction.destination;
  Access access = {Range(line.indirect_start, line.indirect_bytes),
                   Touched(destination, (last * destination.region.horizontal + 1) * SizeOf(destination.type))};
  for (const Operand& source : instruction.sources)
    access.read |= Touched(source, (source.region.ElementOf(last) + 1) * SizeOf(source.type));
  return access;
}

struct Waits {
  uint32_t distance = 0;
  uint32_t results = 0;  // Sets of tokens.
  uint32_t sources = 0;
};

class InFlight {
 public:
  // Returns whether anything was new.
  bool Merge(const InFlight& other) {
    const InFlight before = *this;
    for (uint32_t i = 0; i < kPipelineDepth; ++i) pipeline_[i] |= other.pipeline_[i];
    for (uint32_t i = 0; i < kMaxTokens; ++i) tokens_[i] |= other.tokens_[i];
    return *this != before;
  }

  Waits Issue(const Line& line) {
    const Instruction& instruction = line.instruction;
    const bool takes_token = IsOutOfOrder(instruction.opcode);
    if (!takes_token && !IsArithmetic(instruction.opcode)) return {};
    const Access access = AccessOf(line);
    // Taking a token waits for its last owner.
    if (takes_token) tokens_[instruction.scoreboard.token] = {};
    Waits waits = AwaitTokens(access);
    waits.distance = AwaitPipeline(access, takes_token);
    if (takes_token) {
      tokens_[instruction.scoreboard.token] = access;
    } else {
      std::shift_right(pipeline_.begin(), pipeline_.end(), 1);
      pipeline_.front() = access;
    }
    return waits;
  }

  bool operator==(const InFlight&) const = default;

 private:
  Waits AwaitTokens(const Access& access) {
    Waits waits;
    for (uint32_t token = 0; token < kMaxTokens; ++token) {
      Access& owner = tokens_[token];
      if (owner.written & (access.read | access.written)) {
        waits.results |= 1u << token;
        owner = {};
      } else if (owner.read & access.written) {
        waits.sources |= 1u << token;
        owner.read = 0;
      }
    }
    return waits;
  }

  // Within the pipeline, writes cannot overtake reads or other writes.
  uint32_t AwaitPipeline(const Access& access, bool is_out_of_order) {
    for (uint32_t back = 0; back < kPipelineDepth; ++back) {
      const Access& earlier = pipeline_[back];
      if (!(earlier.written & access.read) && !(is_out_of_order && (earlier.read | earlier.written) & access.written))
        continue;
      const uint32_t distance = std::min<uint32_t>(back + 1, Scoreboard::kMaxDistance);
      std::fill(pipeline_.begin() + distance - 1, pipeline_.end(), Access());
      return distance;
    }
    return 0;
  }

  std::array<Access, kPipelineDepth> pipeline_;  // The latest first.
  std::array<Access, kMaxTokens> tokens_;
};

void AssignTokens(const hw::Generation& generation, Code& code) {
  uint32_t count = 0;
  for (Lines& lines : code) {
    for (Line& line : lines) {
      if (!IsOutOfOrder(line.instruction.opcode)) continue;
      line.instruction.scoreboard = {.use = Scoreboard::Use::kSet,
                                     .token = static_cast<uint8_t>(count++ % generation.scoreboard_tokens)};
    }
  }
}

std::vector<InFlight> FindEntryStates(const Code& code) {
  std::vector<InFlight> entries(code.size() + 1);
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t block = 0; block < code.size(); ++block) {
      InFlight state = entries[block];
      for (const Line& line : code[block]) {
        state.Issue(line);
        for (const std::optional<uint32_t> target : {line.jip, line.uip}) {
          if (target) changed |= entries[*target].Merge(state) && *target <= block;
        }
      }
      entries[block + 1].Merge(state);
    }
  }
  return entries;
}

Scoreboard WaitFor(uint32_t tokens, Scoreboard::Use use) {
  return {.use = use, .token = static_cast<uint8_t>(std::countr_zero(tokens))};
}

void AppendSync(uint32_t tokens, Scoreboard::Use use, Lines& lines) {
  if (tokens == 0) return;
  Instruction sync = {.opcode = Opcode::kSync};
  if (std::has_single_bit(tokens)) {
    sync.scoreboard = WaitFor(tokens, use);
  } else {
    sync.sync = use == Scoreboard::Use::kWaitSource ? SyncFunction::kAllRead : SyncFunction::kAllWrite;
    sync.sources[0] = Immediate(Type::kUD, tokens);
  }
  lines.push_back({sync});
}

// An instruction has room for a distance with its own token or with one result, or for one wait for sources alone.
void AppendWithWaits(Line line, Waits waits, Lines& lines) {
  using enum Scoreboard::Use;
  Scoreboard& scoreboard = line.instruction.scoreboard;
  if (waits.distance != 0 && (scoreboard.distance == 0 || waits.distance < scoreboard.distance))
    scoreboard.distance = waits.distance;
  if (scoreboard.use == kNone && std::has_single_bit(waits.results)) {
    scoreboard.use = kWaitDestination;
    scoreboard.token = std::countr_zero(std::exchange(waits.results, 0));
  } else if (scoreboard == Scoreboard() && std::has_single_bit(waits.sources)) {
    scoreboard = WaitFor(std::exchange(waits.sources, 0), kWaitSource);
  }
  AppendSync(waits.results, kWaitDestination, lines);
  AppendSync(waits.sources, kWaitSource, lines);
  lines.push_back(line);
}

}  // namespace

void SetScoreboard(const hw::Generation& generation, Code& code) {
  AssignTokens(generation, code);
  std::vector<InFlight> entries = FindEntryStates(code);
  for (uint32_t block = 0; block < code.size(); ++block) {
    for (const Line& line : std::exchange(code[block], {}))
      AppendWithWaits(line, entries[block].Issue(line), code[block]);
  }
}

}  // namespace heddle::gen::machine
