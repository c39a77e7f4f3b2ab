#include "isa_backend/gen/isa/instruction_fields.h"

#include <bit>

#include "isa_backend/gen/isa/opcodes.h"
#include "isa_backend/gen/isa/operand_fields.h"
#include "isa_backend/gen/isa/syntax.h"

namespace heddle::gen {
namespace {

// An enumeration whose values are the hardware's. Those that have no name are reserved.
template <typename T>
void TransferNamed(Transfer& io, std::string_view name, const BitField& field, T& value) {
  io.Number(name, field, value);
  io.Require(NameOf(value).has_value(), name);
}

// One byte: 00000ddd for a distance, 0uuutttt for a token, or 1dddtttt for both, where the opcode implies the use.
void TransferScoreboard(Transfer& io, const Layout& layout, Instruction& instruction) {
  using enum Scoreboard::Use;
  Scoreboard& scoreboard = instruction.scoreboard;
  if (layout.scoreboard.empty()) return io.Require(scoreboard == Scoreboard(), "scoreboard");
  const int low = std::countr_zero(static_cast<uint64_t>(layout.scoreboard.Mask()));
  const BitField token = {low + 3, low};
  const BitField middle = {low + 6, low + 4};

  bool has_both = scoreboard.distance != 0 && scoreboard.use != kNone;
  io.Flag("scoreboard", Bit(low + 7), has_both);
  if (has_both) {
    const Scoreboard::Use implied = IsOutOfOrder(instruction.opcode) ? kSet : kWaitDestination;
    io.Require(io.reading() || scoreboard.use == implied, "pair of distance and token");
    scoreboard.use = implied;
    io.Number("scoreboard distance", middle, scoreboard.distance);
  } else {
    constexpr Code<Scoreboard::Use> kUses[] = {{kNone, 0}, {kWaitDestination, 2}, {kWaitSource, 3}, {kSet, 4}};
    io.Choice("scoreboard", middle, kUses, scoreboard.use);
  }
  io.Number("scoreboard token", token, scoreboard.use == kNone ? scoreboard.distance : scoreboard.token);
  io.Require(scoreboard.distance <= Scoreboard::kMaxDistance, "scoreboard distance");
}

void TransferControls(Transfer& io, const Layout& layout, Instruction& instruction) {
  io.Number("channel offset", layout.channel_offset, instruction.channel_offset);
  io.Flag("NoMask", layout.no_mask, instruction.no_mask);
  TransferNamed(io, "predicate", layout.predicate, instruction.predicate);
  io.Flag("predicate", layout.invert_predicate, instruction.invert_predicate);
  io.Number("flag", Describe(instruction.opcode).form == Form::kTernary ? layout.ternary_flag : layout.flag,
            instruction.flag);
  io.Flag("Atomic", layout.atomic, instruction.atomic);
  io.Flag("Switch", layout.switch_thread, instruction.switch_thread);
  io.Flag("NoDDChk", layout.no_dependency_check, instruction.no_dependency_check);
  io.Flag("NoDDClr", layout.no_dependency_clear, instruction.no_dependency_clear);
}

void TransferArithmetic(Transfer& io, const Layout& layout, Instruction& instruction) {
  io.Flag("saturation", layout.saturate, instruction.saturate);
  io.Flag("AccWrEn", layout.write_accumulator, instruction.write_accumulator);
  if (instruction.opcode == Opcode::kMath) TransferNamed(io, "math function", layout.condition, instruction.math);
  TransferArithmeticOperands(io, layout, instruction);

  const Operand& first = instruction.sources[0];
  const bool immediate_covers_condition = first.file == File::kImmediate && SizeOf(first.type) == 8 &&
                                          (layout.wide_immediate.Mask() & layout.condition.Mask()) != 0;
  const bool has_condition = instruction.opcode != Opcode::kMath && !immediate_covers_condition;
  TransferNamed(io, "condition", has_condition ? layout.condition : BitField(), instruction.condition);
  // Align16 gives the other predicate values different meanings.
  io.Require(layout.align16.Read(io.bits()) == 0 || instruction.predicate <= Predicate::kNormal, "Align16 predicate");
}

void TransferSync(Transfer& io, const Layout& layout, Instruction& instruction) {
  TransferNamed(io, "sync function", layout.condition, instruction.sync);
  io.Filler(layout.basic.destination.horizontal, 1);
  Operand& tokens = instruction.sources[0];
  const OperandLayout& fields = layout.basic.sources[0];
  if (io.reading() ? fields.is_immediate.Read(io.bits()) : tokens.file != File::kNull) {
    TransferSource(io, layout, 0, tokens);
    io.Require(tokens.file == File::kImmediate, "sync operand");
  }
  io.Require(fields.is_general.Read(io.bits()) == 0, "sync operand");
}

void TransferWait(Transfer& io, const Layout& layout, Instruction& instruction) {
  TransferSource(io, layout, 0, instruction.sources[0]);
  Operand destination = instruction.sources[0];
  destination.region = DestinationRegion(1);
  if (!io.reading()) TransferDestination(io, layout, destination);
}

// Writes the operands that a typed branch must spell out although they say nothing.
void FillTypedBranch(Transfer& io, const Layout& layout, const Instruction& instruction, int target_index) {
  const Opcode opcode = instruction.opcode;
  const bool is_call = Describe(opcode).form == Form::kCall;
  constexpr Region kPair = {2, 2, 1};

  Operand destination = is_call ? instruction.destination : Operand();
  if (MayJumpIndirectly(opcode) && !is_call) destination.file = File::kInstructionPointer;
  if (MayJumpIndirectly(opcode) && opcode != Opcode::kJmpi) destination.type = Type::kD;
  destination.region = DestinationRegion(1);
  TransferDestination(io, layout, destination);

  if (target_index == 1) {
    const Region of_call = opcode == Opcode::kCall ? layout.branch.call_region : layout.branch.calla_region;
    Operand first = {.file = opcode == Opcode::kJmpi ? File::kInstructionPointer : File::kNull,
                     .region = is_call ? of_call : kScalarRegion};
    TransferSource(io, layout, 0, first);
  }
  Operand target = instruction.sources[0].file == File::kNull ? Immediate(Type::kD, 0) : instruction.sources[0];
  target.type = Describe(opcode).form == Form::kFork ? layout.branch.fork_type : Type::kD;
  target.region = opcode == Opcode::kRet || opcode == Opcode::kBrc ? kPair : kScalarRegion;
  TransferSource(io, layout, target_index, target);
}

// A register that holds a code address. Its type and region are implied.
void TransferAddressRegister(Transfer& io, const OperandLayout& fields, Operand& operand) {
  TransferRegister(io, fields, operand);
  io.Require(operand.file == File::kGeneral, "register for a code address");
  operand.type = Type::kD;
}

void TransferBranch(Transfer& io, const Layout& layout, Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  const Form form = Describe(opcode).form;
  const bool in_second = form == Form::kCall || (form == Form::kJump && opcode != Opcode::kBrd);
  const int target_index = form == Form::kFork ? layout.branch.fork_source : layout.branch.typed && in_second;
  const OperandLayout& target = layout.basic.sources[target_index];

  io.Flag("branch control", layout.branch.control, instruction.branch_control);
  if (layout.branch.typed && !io.reading()) FillTypedBranch(io, layout, instruction, target_index);
  if (form == Form::kCall) TransferAddressRegister(io, layout.basic.destination, instruction.destination);

  bool is_immediate = instruction.sources[0].file == File::kNull;
  io.Flag("branch target", target.is_immediate, is_immediate);
  if (form == Form::kReturn || (MayJumpIndirectly(opcode) && !is_immediate)) {
    return TransferAddressRegister(io, target, instruction.sources[0]);
  }
  io.Require(io.reading() || is_immediate, "branch target in a register");

  const int32_t origin = layout.branch.typed && opcode == Opcode::kJmpi ? instruction.Bytes() : 0;
  auto jip = static_cast<int32_t>(int64_t{instruction.jip} - origin);
  io.Number("jip", opcode == Opcode::kJmpi || form == Form::kCall ? layout.branch.distance : layout.branch.jip, jip);
  instruction.jip = static_cast<int32_t>(int64_t{jip} + origin);
  if (form != Form::kFork) return;
  io.Number("uip", opcode != Opcode::kElse || layout.branch.else_has_uip ? layout.branch.uip : BitField(),
            instruction.uip);
  if (!layout.branch.typed) io.Filler(layout.basic.sources[1].is_immediate, 1);
}

void TransferPayload(Transfer& io, const Layout& layout, const OperandLayout& fields, Operand& operand) {
  if (fields.number.empty()) return io.Require(operand.file == File::kNull, "second payload");
  if (!fields.type.empty()) io.Choice("type", fields.type, layout.register_types, operand.type);
  io.Filler(fields.horizontal, 1);
  TransferRegister(io, fields, operand);
}

void TransferDescriptors(Transfer& io, const SendLayout& fields, Message& message) {
  if (fields.descriptor_is_immediate.empty()) {
    io.Flag("descriptor", fields.descriptor_in_register, message.descriptor_in_register);
  } else {
    bool is_immediate = !message.descriptor_in_register;
    io.Flag("descriptor", fields.descriptor_is_immediate, is_immediate);
    message.descriptor_in_register = !is_immediate;
    io.Filler(fields.descriptor_in_register, message.descriptor_in_register);
  }
  if (!message.descriptor_in_register) io.Number("descriptor", fields.descriptor, message.descriptor);

  io.Flag("extended descriptor in a register", fields.extended_descriptor_in_register,
          message.extended_descriptor_in_register);
  if (message.extended_descriptor_in_register) {
    io.Number("extended descriptor's subregister", fields.extended_subregister, message.extended_subregister);
  } else {
    io.Number("extended descriptor", fields.extended_descriptor, message.extended_descriptor);
  }
}

void TransferSend(Transfer& io, const Layout& layout, Instruction& instruction) {
  const SendLayout& fields = IsSplitSend(instruction.opcode) ? layout.split_send : layout.send;
  TransferPayload(io, layout, fields.operands.destination, instruction.destination);
  for (int i = 0; i < 2; ++i) TransferPayload(io, layout, fields.operands.sources[i], instruction.sources[i]);
  TransferNamed(io, "shared function", fields.function, instruction.message.function);
  TransferDescriptors(io, fields, instruction.message);
  io.Flag("EOT", fields.end_of_thread, instruction.message.end_of_thread);
  io.Flag("NoSrcDepSet", fields.no_source_dependency, instruction.no_source_dependency);
  io.Flag("Serialize", fields.serialize, instruction.serialize);
}

}  // namespace

void TransferInstruction(Transfer& io, const Layout& layout, Instruction& instruction) {
  io.Choice("opcode", kOpcodeField, layout.opcodes, instruction.opcode);
  io.Flag("Breakpoint", kBreakpointField, instruction.breakpoint);
  TransferScoreboard(io, layout, instruction);
  const Form form = Describe(instruction.opcode).form;
  if (form == Form::kBare) return;
  TransferControls(io, layout, instruction);
  if (IsArithmetic(instruction.opcode)) return TransferArithmetic(io, layout, instruction);

  TransferExecutionSize(io, layout, instruction.execution_size);
  switch (form) {
    case Form::kWait:
      return TransferWait(io, layout, instruction);
    case Form::kSync:
      return TransferSync(io, layout, instruction);
    case Form::kSend:
      return TransferSend(io, layout, instruction);
    default:
      return TransferBranch(io, layout, instruction);
  }
}

}  // namespace heddle::gen
