#include "isa_backend/gen/sim/kernel.h"

#include <algorithm>
#include <cstring>

#include "absl/strings/str_format.h"
#include "isa_backend/gen/isa/decoder.h"
#include "isa_backend/gen/isa/opcodes.h"
#include "isa_backend/gen/isa/printer.h"
#include "isa_backend/gen/isa/validator.h"
#include "platform/base/arithmetic.h"
#include "platform/base/status_macros.h"

namespace heddle::gen::sim {
namespace {

class Refusal final : public Action {
 public:
  explicit Refusal(const absl::Status& reason) : reason_(reason.message()) {}

  void Run(Thread& thread, Channels) const override { thread.Fail(reason_); }

 private:
  std::string reason_;
};

bool FallsThrough(const Instruction& instruction) {
  const bool leaves = instruction.opcode == Opcode::kRet || instruction.opcode == Opcode::kJmpi;
  return instruction.opcode != Opcode::kIllegal && !instruction.message.end_of_thread &&
         !(leaves && instruction.predicate == Predicate::kNone);
}

Pipe PipeOf(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  if (opcode == Opcode::kSync || opcode == Opcode::kNop || opcode == Opcode::kHalt) return Pipe::kNone;
  if (opcode == Opcode::kMath) return Pipe::kMath;
  return IsOutOfOrder(opcode) ? static_cast<Pipe>(instruction.message.function) : Pipe::kInOrder;
}

// Intel's compiler puts a csel of r0 with itself before branches, for an erratum. As it changes nothing, it need not
// wait.
bool SelectsItself(const Instruction& instruction) {
  const Operand& to = instruction.destination;
  return instruction.opcode == Opcode::kCsel && std::ranges::all_of(instruction.sources, [&](const Operand& from) {
           return from.file == to.file && from.number == to.number && from.byte == to.byte && from.type == to.type &&
                  !IsModified(from) && from.region.Stride(instruction.execution_size) == to.region.horizontal;
         });
}

// How long an instruction keeps an EU busy. An EU computes 32 bytes a cycle, or 8 of extended math, and a data port
// moves about a register a cycle.
uint32_t CyclesOf(const Instruction& instruction) {
  if (Describe(instruction.opcode).form == Form::kSend) return 2 + instruction.execution_size / 4;
  if (!IsArithmetic(instruction.opcode)) return 1;
  const uint32_t size = std::max(SizeOf(instruction.destination.type), SizeOf(instruction.sources[0].type));
  return DivideRoundingUp(size * instruction.execution_size, instruction.opcode == Opcode::kMath ? 8 : 32);
}

Step StepOf(const Instruction& instruction, std::unique_ptr<Action> action) {
  const auto any_source = [&](auto test) { return std::ranges::any_of(instruction.sources, test); };
  const Accesses accesses = SelectsItself(instruction) ? Accesses() : action->AccessesOf(nullptr, 0);
  return {
      .action = std::move(action),
      .channels = FirstChannels(instruction.execution_size) &
                  static_cast<uint32_t>(instruction.opcode == Opcode::kSmov ? instruction.sources[1].immediate : ~0U),
      .channel_offset = instruction.channel_offset,
      .no_mask = instruction.no_mask,
      .predicate = instruction.predicate,
      .invert_predicate = instruction.invert_predicate,
      .predicate_selects = instruction.opcode == Opcode::kSel,
      .flag = instruction.flag,
      .cycles = static_cast<uint8_t>(CyclesOf(instruction)),
      .uses_live_register = instruction.destination.file == File::kControl || any_source([](const Operand& source) {
                              return source.file == File::kChannelEnable || source.file == File::kTimestamp ||
                                     source.file == File::kInstructionPointer;
                            }),
      .depends_on_address_register = instruction.destination.indirect || any_source(&Operand::indirect) ||
                                     instruction.message.descriptor_in_register ||
                                     instruction.message.extended_descriptor_in_register,
      .pipe = PipeOf(instruction),
      .scoreboard = instruction.scoreboard,
      .accesses = accesses,
  };
}

}  // namespace

bool HasTargetInRegister(const Instruction& instruction) {
  return MayJumpIndirectly(instruction.opcode) && instruction.sources[0].file == File::kGeneral;
}

Kernel::Kernel(const hw::Generation& generation, std::span<const std::byte> code, int64_t heap_offset)
    : generation_(generation), heap_offset_(heap_offset) {
  const std::vector<absl::Status> decoded = DecodeReachable(code);
  steps_.reserve(decoded.size());
  for (uint32_t index = 0; index < decoded.size(); ++index) {
    ActionOr action = decoded[index].ok() ? Compile(index) : decoded[index];
    steps_.push_back(
        StepOf(instructions_[index], action.ok() ? *std::move(action) : std::make_unique<Refusal>(action.status())));
  }
  has_safe_pipeline_ = generation.has_software_scoreboard && ProvePipelineSafe();
}

// A jump drains the pipeline, so a thread that falls through every branch has the most in flight.
bool Kernel::ProvePipelineSafe() const {
  ScoreboardChecker checker;
  for (uint32_t index = 0; index < steps_.size(); ++index) {
    const Step& step = steps_[index];
    checker.Issue(step.scoreboard, step.pipe);
    checker.WaitForTokens(~0U, Scoreboard::Use::kWaitDestination);
    if (step.depends_on_address_register || checker.Access(step.accesses, step.scoreboard, step.pipe)) return false;
    if (!FallsThrough(instructions_[index])) checker.DrainPipeline();
  }
  return true;
}

// Nothing tells a kernel's length. It goes on as long as an instruction falls through or a branch points further, and
// once there is a jump through a register, up to the first bytes that are no instruction.
std::vector<absl::Status> Kernel::DecodeReachable(std::span<const std::byte> code) {
  std::vector<absl::Status> decoded;
  int64_t offset = 0, furthest = 0;
  bool open_ended = false;
  while (offset <= furthest && offset < std::ssize(code)) {
    const absl::StatusOr<Instruction> instruction = Decode(generation_, code.subspan(offset));
    decoded.push_back(instruction.status());
    offsets_.push_back(offset);
    const Instruction& added = instructions_.emplace_back(instruction.value_or(Instruction()));
    const int64_t origin = added.opcode == Opcode::kCalla ? -heap_offset_ : offset;
    furthest = std::max(furthest, origin + std::max(added.jip, added.uip));
    open_ended |= HasTargetInRegister(added);
    offset += added.Bytes();
    if (FallsThrough(added) || (open_ended && added.opcode != Opcode::kIllegal)) furthest = std::max(furthest, offset);
  }
  code_.assign(code.begin(), code.begin() + std::min(offset, std::ssize(code)));
  decoded.push_back(absl::OutOfRangeError("the thread ran past the end of its code"));
  offsets_.push_back(offset);
  instructions_.emplace_back();
  return decoded;
}

ActionOr Kernel::Compile(uint32_t index) const {
  const Instruction& instruction = instructions_[index];
  if (instruction.opcode == Opcode::kIllegal) return absl::InvalidArgumentError("illegal opcode");
  RETURN_IF_ERROR(Validate(generation_, instruction));
  if (instruction.destination.file == File::kInstructionPointer) {
    return absl::UnimplementedError("writing ip is not modelled");
  }
  if (generation_.has_software_scoreboard && IsOutOfOrder(instruction.opcode) &&
      instruction.scoreboard.use != Scoreboard::Use::kSet && !instruction.message.end_of_thread) {
    return absl::InvalidArgumentError("missing scoreboard token");
  }
  if (instruction.opcode == Opcode::kSmov) {
    if (instruction.predicate != Predicate::kNone)
      return absl::UnimplementedError("smov with a predicate is not modelled");
    return CompileArithmetic(generation_, MoveOf(instruction));
  }
  if (IsArithmetic(instruction.opcode)) return CompileArithmetic(generation_, instruction);
  switch (gen::Describe(instruction.opcode).form) {
    case Form::kSend:
      return CompileSend(generation_, instruction);
    case Form::kBare:
    case Form::kWait:
    case Form::kSync:
      return CompileSynchronization(instruction);
    default:
      return CompileBranch(*this, index);
  }
}

bool Kernel::Matches(std::span<const std::byte> code, int64_t heap_offset) const {
  return heap_offset == heap_offset_ && code.size() >= code_.size() &&
         std::memcmp(code.data(), code_.data(), code_.size()) == 0;
}

absl::StatusOr<uint32_t> Kernel::StepAt(int64_t offset) const {
  const auto found = std::ranges::lower_bound(offsets_, offset);
  if (found != offsets_.end() && *found == offset) return found - offsets_.begin();
  return absl::OutOfRangeError(absl::StrFormat("no instruction of the kernel starts at the target, offset %d", offset));
}

std::string Kernel::Describe(uint32_t step) const {
  return absl::StrFormat("offset 0x%04x: %s", offsets_[step], Print(generation_, instructions_[step]));
}

}  // namespace heddle::gen::sim
