#include "isa_backend/gen/machine/expand.h"

#include <algorithm>

#include "isa_backend/gen/isa/opcodes.h"
#include "isa_backend/gen/isa/validator.h"
#include "platform/base/status_macros.h"

namespace heddle::gen::machine {
namespace {

using hw::kRegisterBytes;

// The accumulator has the extra bits for a full product in only this many channels.
constexpr uint8_t kAccumulatorChannels = 8;

class Expander {
 public:
  Expander(const Program& program, const Op& op, Lines& lines)
      : program_(program), generation_(*program.generation), op_(op), lines_(lines) {}

  absl::Status Run() {
    switch (op_.action) {
      case Action::kCompute:
        Compute(op_);
        break;
      case Action::kUndefined:
        break;
      case Action::kLaneIndices:
        LaneIndices();
        break;
      case Action::kMultiplyHigh:
        MultiplyHigh();
        break;
      case Action::kShuffle:
        Shuffle();
        break;
      case Action::kBallot:
        Ballot();
        break;
      case Action::kSend:
        return Send();
      case Action::kAwait:
        Compute({.no_mask = true, .sources = op_.sources});
        break;
      case Action::kBarrier:
        return Barrier();
    }
    return absl::OkStatus();
  }

 private:
  // Channels [first, first + count) of an operation.
  struct Slice {
    uint8_t first;
    uint8_t count;
  };

  uint32_t AddressOf(const Ref& ref, uint32_t lane) const {
    return *program_.variables[ref.variable].address + ref.OffsetOf(lane);
  }

  Operand OperandAt(const Ref& ref, uint32_t lane, Region region) const {
    if (ref.IsImmediate()) return Immediate(ref.type, ref.immediate);
    if (ref.kind == Ref::Kind::kSpillBytes) return Immediate(ref.type, program_.spill_bytes);
    if (!ref.IsVariable()) return {.type = ref.type, .region = region};
    const uint32_t address = AddressOf(ref, lane);
    Operand operand = GeneralRegister(address / kRegisterBytes, address % kRegisterBytes, ref.type, region);
    operand.negate = ref.negate;
    operand.absolute = ref.absolute;
    return operand;
  }

  Operand Destination(const Ref& ref, Slice slice) const {
    return OperandAt(ref, slice.first, DestinationRegion(std::max(ref.pitch / SizeOf(ref.type), 1u)));
  }

  // Each row of the region fills at most one register.
  Operand Source(const Ref& ref, Slice slice) const {
    if (ref.IsScalar() || slice.count == 1) return OperandAt(ref, slice.first, kScalarRegion);
    const auto stride = static_cast<uint8_t>(ref.pitch / SizeOf(ref.type));
    const auto width = std::min<uint8_t>(slice.count, kRegisterBytes / ref.pitch);
    return OperandAt(ref, slice.first, {static_cast<uint8_t>(width * stride), width, stride});
  }

  Operand TernarySource(const Ref& ref, Slice slice) const {
    Operand operand = Source(ref, slice);
    if (operand.region != kScalarRegion) operand.region = TernaryRegion(8, operand.region.horizontal);
    return operand;
  }

  static Instruction Controls(const Op& op, Opcode opcode, Slice slice) {
    const bool uses_flag = op.ReadsFlag() || op.WritesFlag();
    return {.opcode = opcode,
            .execution_size = slice.count,
            // It chooses bits of the mask and the flag, and on some chips an accumulator.
            .channel_offset = static_cast<uint8_t>(op.no_mask && !uses_flag ? 0 : slice.first),
            .no_mask = op.no_mask,
            .predicate = op.predicate,
            .invert_predicate = op.invert_predicate,
            .flag = static_cast<uint8_t>(uses_flag ? op.flag : 0)};
  }

  Instruction Arithmetic(const Op& op, Slice slice) const {
    Instruction instruction = Controls(op, op.opcode, slice);
    instruction.math = op.math;
    instruction.condition = op.condition;
    instruction.saturate = op.saturate;
    instruction.switch_thread =
        generation_.workarounds.null_compare_switches && op.opcode == Opcode::kCmp && !op.destination.IsVariable();
    instruction.destination = Destination(op.destination, slice);
    const uint32_t count = SourceCount(instruction);
    for (uint32_t i = 0; i < count; ++i) {
      instruction.sources[i] = count == 3 ? TernarySource(op.sources[i], slice) : Source(op.sources[i], slice);
    }
    if (count == 3) instruction.sources[2].region = StridedRegion(instruction.sources[2].region.horizontal);
    return instruction;
  }

  template <typename Emit>
  static void ForEachSlice(const Op& op, uint8_t limit, Emit emit) {
    const uint8_t count = std::min(op.channels, limit);
    for (uint8_t first = 0; first < op.channels; first += count) emit(Slice{first, count});
  }

  // In the widest pieces that the hardware's rules allow.
  void Compute(const Op& op) {
    uint8_t count = std::min(op.channels, op.destination.run);
    for (const Ref& source : op.sources) count = std::min(count, source.run);
    const uint8_t fewest = op.no_mask ? 1 : 4;
    while (count > fewest && !Validate(generation_, Arithmetic(op, {0, count})).ok()) count /= 2;
    ForEachSlice(op, count, [&](Slice slice) { lines_.push_back({Arithmetic(op, slice)}); });
  }

  void LaneIndices() {
    constexpr uint32_t kFirstEight = 0x76543210;
    const Ref& indices = op_.destination;
    Compute(
        {.channels = 8, .no_mask = true, .destination = indices, .sources = {Ref::Constant(Type::kUV, kFirstEight)}});
    for (uint8_t known = 8; known < op_.channels; known *= 2) {
      Compute({.opcode = Opcode::kAdd,
               .channels = known,
               .no_mask = true,
               .destination = indices.As(Type::kUW, known * 2),
               .sources = {indices, Ref::Constant(Type::kUW, known)}});
    }
  }

  // mach finishes the product that mul starts with the low word of the second factor.
  void MultiplyHigh() {
    ForEachSlice(op_, kAccumulatorChannels, [&](Slice slice) {
      Instruction low = Controls(op_, Opcode::kMul, slice);
      low.destination = {.file = File::kAccumulator, .type = op_.destination.type, .region = DestinationRegion(1)};
      low.sources = {Source(op_.sources[0], slice), Source(op_.sources[1].As(Type::kUW), slice)};
      Instruction high = Controls(op_, Opcode::kMach, slice);
      high.destination = Destination(op_.destination, slice);
      high.sources = {low.sources[0], Source(op_.sources[1], slice)};
      high.write_accumulator = true;
      lines_.push_back({low});
      lines_.push_back({high});
    });
  }

  void Shuffle() {
    const Ref& values = op_.sources[0];
    const Operand start = Immediate(Type::kUW, AddressOf(values, 0));
    ForEachSlice(op_, generation_.address_subregisters, [&](Slice slice) {
      Instruction addresses = Controls(op_, Opcode::kAdd, slice);
      addresses.destination = {.file = File::kAddress, .type = Type::kUW, .region = DestinationRegion(1)};
      addresses.sources = {Source(op_.sources[1].As(Type::kUW), slice), start};
      // Gen12 follows the addresses of inactive channels too.
      if (generation_.workarounds.fused_eus && slice.count > 1) {
        lines_.push_back({{.opcode = Opcode::kMov,
                           .execution_size = slice.count,
                           .no_mask = true,
                           .destination = addresses.destination,
                           .sources = {start}}});
      }
      Instruction gather = Controls(op_, Opcode::kMov, slice);
      gather.destination = Destination(op_.destination, slice);
      gather.sources[0] = GeneralRegister(0, 0, op_.destination.type,
                                          slice.count == 1 ? kScalarRegion : StridedRegion(Region::kAddressPerRow));
      gather.sources[0].indirect = true;
      lines_.push_back({addresses});
      lines_.push_back({.instruction = gather,
                        .indirect_start = static_cast<uint16_t>(start.immediate),
                        .indirect_bytes = static_cast<uint16_t>(program_.width * values.pitch)});
    });
  }

  void Ballot() {
    lines_.push_back({ClearFlag(program_, op_.flag)});
    Operand flag = lines_.back().instruction.destination;

    const Ref anything = Program::HeaderDword(0);
    Op test = {.opcode = Opcode::kCmp,
               .channels = program_.width,
               .condition = Condition::kEqual,
               .flag = op_.flag,
               .sources = {anything, anything}};
    if (op_.sources[0].IsVariable()) {
      test.condition = Condition::kNotEqual;
      test.sources = {op_.sources[0], Ref::Dword(0)};
    }
    Compute(test);

    flag.region = kScalarRegion;
    if (!op_.destination.IsVariable()) return;
    lines_.push_back({{.opcode = Opcode::kMov,
                       .no_mask = true,
                       .destination = Destination(op_.destination, {0, 1}),
                       .sources = {flag}}});
  }

  Operand Payload(const Ref& ref, uint32_t lane) const {
    return ref.IsVariable() ? GeneralRegister(AddressOf(ref, lane) / kRegisterBytes, 0, Type::kUD, kScalarRegion)
                            : Operand();
  }

  absl::Status Send() {
    absl::Status status;
    ForEachSlice(op_, op_.request.lanes, [&](Slice slice) {
      Instruction instruction = Controls(op_, Opcode::kSend, slice);
      Request request = op_.request;
      if (request.operation == Operation::kTyped) {
        request.upper_lanes = slice.first % kWidestRun != 0;
      } else if (request.header) {
        instruction.execution_size = 8;  // It has no lanes. Intel's compiler sends it with eight channels or more.
      }
      instruction.destination = Payload(op_.destination, slice.first);
      instruction.sources = {Payload(op_.sources[0], slice.first), Payload(op_.sources[1], slice.first)};
      status.Update(AppendSend(generation_, instruction, request, lines_));
    });
    return status;
  }

  absl::Status Barrier() {
    RETURN_IF_ERROR(AppendSend(generation_, {.no_mask = true, .sources = {Payload(op_.sources[0], 0)}},
                               {.operation = Operation::kBarrier, .first_payload_registers = 1}, lines_));
    if (generation_.has_software_scoreboard) {
      lines_.push_back({{.opcode = Opcode::kSync, .sync = SyncFunction::kBarrier, .no_mask = true}});
    } else {
      lines_.push_back({{.opcode = Opcode::kWait, .no_mask = true, .sources = {Operand{.file = File::kNotification}}}});
    }
    return absl::OkStatus();
  }

  const Program& program_;
  const hw::Generation& generation_;
  const Op& op_;
  Lines& lines_;
};

}  // namespace

absl::Status ExpandOp(const Program& program, const Op& op, Lines& lines) { return Expander(program, op, lines).Run(); }

Instruction ClearFlag(const Program& program, uint8_t flag) {
  const Type type = program.width == 32 ? Type::kUD : Type::kUW;
  const Operand bits = {.file = File::kFlag,
                        .type = type,
                        .number = static_cast<uint8_t>(flag / 2),
                        .byte = static_cast<uint8_t>(flag % 2 * 2),
                        .region = DestinationRegion(1)};
  return {.opcode = Opcode::kMov, .no_mask = true, .destination = bits, .sources = {Immediate(type, 0)}};
}

absl::Status AppendSend(const hw::Generation& generation, Instruction instruction, const Request& request,
                        Lines& lines) {
  const bool is_split = instruction.sources[1].file != File::kNull;
  instruction.opcode = is_split && !generation.has_software_scoreboard ? Opcode::kSends : Opcode::kSend;
  ASSIGN_OR_RETURN(instruction.message, EncodeRequest(generation, request));
  lines.push_back({instruction});
  return absl::OkStatus();
}

}  // namespace heddle::gen::machine
