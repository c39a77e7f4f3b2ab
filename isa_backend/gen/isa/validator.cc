#include "isa_backend/gen/isa/validator.h"

#include <algorithm>

#include "isa_backend/gen/isa/rules.h"

namespace heddle::gen {
namespace {

// The thread that replaces an ending one is loaded into the low registers while the last message is still being read.
constexpr uint32_t kFirstEndOfThreadRegister = 112;

struct RegisterRange {
  RegisterRange(const Operand& operand, uint32_t length)
      : first(operand.number), end(operand.file == File::kGeneral ? first + length : first) {}

  bool empty() const { return first == end; }
  bool Overlaps(const RegisterRange& other) const {
    return !empty() && !other.empty() && first < other.end && other.first < end;
  }

  uint32_t first;
  uint32_t end;
};

BrokenRule CheckSend(const Instruction& instruction) {
  const Message& message = instruction.message;
  const auto& [first, second, unused] = instruction.sources;
  if (first.file != File::kGeneral) return "a message is sent from general registers";
  for (const File file : {second.file, instruction.destination.file}) {
    if (file != File::kGeneral && file != File::kNull)
      return "the second payload and the response are general registers or null";
  }
  // A length that is in a register is at least 1.
  const RegisterRange payload(first, message.descriptor_in_register ? 1 : message.PayloadRegisters());
  const RegisterRange extra(second, message.extended_descriptor_in_register ? 1 : message.SecondPayloadRegisters());
  const RegisterRange response(instruction.destination,
                               message.descriptor_in_register ? 1 : message.ResponseRegisters());
  if (payload.empty()) return "a message has at least one register";
  if (second.file == File::kNull && message.SecondPayloadRegisters() != 0) return "a null payload has length 0";
  if (std::max({payload.end, extra.end, response.end}) > hw::kRegisterCount)
    return "a payload or the response lies past r127";
  if (payload.Overlaps(extra)) return "the two payloads must not overlap";
  if (!IsSplitSend(instruction.opcode) && response.end == hw::kRegisterCount && response.Overlaps(payload)) {
    return "a response that overlaps its payload must not include r127";
  }
  if (!message.end_of_thread) return nullptr;
  if (message.ResponseRegisters() != 0) return "the last message of a thread has no response";
  if (payload.first < kFirstEndOfThreadRegister || (!extra.empty() && extra.first < kFirstEndOfThreadRegister)) {
    return "the last message of a thread is sent from r112 or above";
  }
  return nullptr;
}

BrokenRule CheckBranch(const Instruction& instruction) {
  if (instruction.jip % 8 != 0 || instruction.uip % 8 != 0) return "a branch target is a multiple of 8 bytes";
  if (instruction.opcode == Opcode::kJmpi && instruction.execution_size != 1) return "jmpi has one channel";
  const bool is_unconditional = instruction.opcode == Opcode::kElse || instruction.opcode == Opcode::kEndif;
  return is_unconditional && instruction.predicate != Predicate::kNone ? "else and endif take no predicate" : nullptr;
}

BrokenRule CheckControls(const Instruction& instruction) {
  const uint32_t channels = instruction.execution_size;
  if (channels == 0 || instruction.channel_offset % channels != 0)
    return "the channel offset is a multiple of the execution size";
  const bool sets_flag = instruction.condition != Condition::kNone && instruction.opcode != Opcode::kSel &&
                         instruction.opcode != Opcode::kCsel;
  if ((sets_flag || instruction.predicate != Predicate::kNone) &&
      instruction.flag % 2 * 16 + instruction.channel_offset + channels > 32) {
    return "the channels run past the end of the flag register";
  }
  const bool sets_token = instruction.scoreboard.use == Scoreboard::Use::kSet;
  return sets_token && !IsOutOfOrder(instruction.opcode) ? "only send and math set a token" : nullptr;
}

BrokenRule CheckArithmetic(const hw::Generation& generation, const Instruction& instruction) {
  const BrokenRule rule = CheckTypes(generation, instruction);
  return rule ? rule : CheckRegions(generation, instruction);
}

BrokenRule CheckScatteredMove(const hw::Generation& generation, const Instruction& instruction) {
  const auto& [value, mask, unused] = instruction.sources;
  if (mask.file != File::kImmediate || (mask.type != Type::kUW && mask.type != Type::kUD))
    return "smov takes an unsigned immediate mask";
  if (instruction.saturate || instruction.condition != Condition::kNone || IsModified(value)) return "smov only moves";
  return CheckArithmetic(generation, MoveOf(instruction));
}

BrokenRule Check(const hw::Generation& generation, const Instruction& instruction) {
  if (instruction.opcode == Opcode::kIllegal) return "the opcode is illegal";
  if (const BrokenRule rule = CheckControls(instruction)) return rule;
  if (instruction.opcode == Opcode::kSmov) return CheckScatteredMove(generation, instruction);
  if (IsArithmetic(instruction.opcode)) return CheckArithmetic(generation, instruction);
  switch (Describe(instruction.opcode).form) {
    case Form::kSend:
      return CheckSend(instruction);
    case Form::kWait:
      return instruction.sources[0].file == File::kNotification ? nullptr : "wait takes a notification register";
    default:
      return CheckBranch(instruction);
  }
}

}  // namespace

absl::Status Validate(const hw::Generation& generation, const Instruction& instruction) {
  const BrokenRule rule = Check(generation, instruction);
  return rule ? absl::InvalidArgumentError(rule) : absl::OkStatus();
}

}  // namespace heddle::gen
