#include "isa_backend/gen/machine/emit.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "gpu_hw/commands.h"
#include "isa_backend/gen/isa/encoder.h"
#include "isa_backend/gen/isa/opcodes.h"
#include "isa_backend/gen/isa/printer.h"
#include "isa_backend/gen/isa/validator.h"
#include "isa_backend/gen/machine/branches.h"
#include "isa_backend/gen/machine/expand.h"
#include "isa_backend/gen/machine/scoreboard.h"
#include "platform/base/status_macros.h"

namespace heddle::gen::machine {
namespace {

bool ComputesWithFloats(const Program& program) {
  return std::ranges::any_of(program.blocks, [](const Block& block) {
    return std::ranges::any_of(
        block.ops, [](const Op& op) { return IsFloat(op.destination.type) || IsFloat(op.sources[0].type); });
  });
}

// A thread starts out flushing denormals. No dependence on cr0 is tracked, so the write must drain the pipeline.
void KeepDenormals(const hw::Generation& generation, Lines& lines) {
  constexpr uint32_t kKeepHalfSingleAndDouble = 0x4c0;
  Instruction enable = {.opcode = Opcode::kOr,
                        .no_mask = true,
                        .destination = {.file = File::kControl, .region = DestinationRegion(1)},
                        .sources = {Operand{.file = File::kControl}, Immediate(Type::kUW, kKeepHalfSingleAndDouble)}};
  if (generation.has_software_scoreboard) {
    enable.scoreboard.distance = 1;
    lines.push_back({enable});
    lines.push_back({{.opcode = Opcode::kSync, .scoreboard = {.distance = 1}}});
  } else {
    enable.switch_thread = true;
    lines.push_back({enable});
  }
}

void FindLocalMemory(Lines& lines) {
  lines.push_back({{.opcode = Opcode::kMov,
                    .no_mask = true,
                    .destination = {.file = File::kState, .type = Type::kUW, .byte = 4, .region = DestinationRegion(1)},
                    .sources = {GeneralRegister(0, 2, Type::kUW, kScalarRegion)}}});
}

// Where the hardware leaves too little room between the threads' scratch, each moves its offset in r0.5 further on.
absl::Status SpreadScratch(const Program& program, uint32_t bytes, Lines& lines) {
  constexpr uint32_t kSlotMask = 0x1ff, kUnitShift = 10;
  const uint32_t given = hw::MediaVfeState::MaxScratchBytes(*program.generation);
  if (bytes <= given) return absl::OkStatus();
  if (program.spill_bytes > given) return absl::ResourceExhaustedError("too many values are live at once");
  const uint32_t missing = hw::MediaVfeState::RoundScratchBytes(*program.generation, bytes) - given;
  const Operand offset = GeneralRegister(0, 20, Type::kUD, kScalarRegion);
  const Operand shift = GeneralRegister(kAwaitedBlocksRegister, 0, Type::kUD, kScalarRegion);
  const auto compute = [](Opcode opcode, Operand to, Operand left, Operand right) {
    to.region = DestinationRegion(1);
    return Line{{.opcode = opcode, .no_mask = true, .destination = to, .sources = {left, right}}};
  };
  lines.insert(lines.begin(), {compute(Opcode::kAnd, shift, offset, Immediate(Type::kUW, kSlotMask)),
                               compute(Opcode::kMul, shift, shift, Immediate(Type::kUW, missing >> kUnitShift)),
                               compute(Opcode::kShl, shift, shift, Immediate(Type::kUW, kUnitShift)),
                               compute(Opcode::kAdd, offset, offset, shift)});
  return absl::OkStatus();
}

absl::Status EndThread(const hw::Generation& generation, Lines& lines) {
  const Operand header = GeneralRegister(hw::kRegisterCount - 1, 0, Type::kUD, DestinationRegion(1));
  lines.push_back({{.opcode = Opcode::kMov,
                    .execution_size = 8,
                    .no_mask = true,
                    .destination = header,
                    .sources = {GeneralRegister(0, 0, Type::kUD, {8, 8, 1})}}});
  return AppendSend(generation, {.execution_size = 8, .no_mask = true, .sources = {header}},
                    {.operation = Operation::kEndOfThread, .first_payload_registers = 1}, lines);
}

absl::StatusOr<Code> ExpandBlocks(const Program& program) {
  const hw::Generation& generation = *program.generation;
  Code code(program.blocks.size());
  if (generation.has_float_denormals && ComputesWithFloats(program)) KeepDenormals(generation, code.front());
  if (generation.workarounds.copies_local_memory_index) FindLocalMemory(code.front());
  for (uint32_t block = 0; block < code.size(); ++block) {
    for (const Op& op : program.blocks[block].ops) RETURN_IF_ERROR(ExpandOp(program, op, code[block]));
  }
  RETURN_IF_ERROR(EndThread(generation, code.back()));
  return AddBranches(program, std::move(code));
}

// Chooses each instruction's form, and returns the offset of each block.
std::vector<int32_t> LayOut(const hw::Generation& generation, Code& code) {
  std::vector<int32_t> starts = {0};
  for (Lines& lines : code) {
    starts.push_back(starts.back());
    for (Line& line : lines) {
      line.instruction.compacted = HasCompactForm(generation, line.instruction);
      starts.back() += static_cast<int32_t>(line.instruction.Bytes());
    }
  }
  return starts;
}

}  // namespace

uint32_t AllocatableRegisters(const hw::Generation& generation) {
  return generation.has_goto ? hw::kRegisterCount : kAwaitedBlocksRegister;
}

absl::StatusOr<std::vector<std::byte>> Emit(const Program& program, uint32_t scratch_bytes) {
  const hw::Generation& generation = *program.generation;
  ASSIGN_OR_RETURN(Code code, ExpandBlocks(program));
  RETURN_IF_ERROR(SpreadScratch(program, scratch_bytes, code.front()));
  if (generation.has_software_scoreboard) SetScoreboard(generation, code);
  const std::vector<int32_t> starts = LayOut(generation, code);

  std::vector<std::byte> bytes;
  for (Lines& lines : code) {
    for (Line& line : lines) {
      Instruction& instruction = line.instruction;
      const auto offset = static_cast<int32_t>(bytes.size());
      const Form form = Describe(instruction.opcode).form;
      if (form == Form::kJump || form == Form::kFork)
        instruction.jip = line.jip ? starts[*line.jip] - offset : kInstructionBytes;
      if (line.uip) instruction.uip = starts[*line.uip] - offset;
      absl::Status status = Validate(generation, instruction);
      if (status.ok()) status = Encode(generation, instruction, bytes);
      if (!status.ok())
        return absl::InternalError(absl::StrFormat("%s: %s", Print(generation, instruction), status.message()));
    }
  }
  return bytes;
}

}  // namespace heddle::gen::machine
