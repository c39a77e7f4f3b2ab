#include "isa_backend/gen/isa/random_instruction.h"

#include <random>

#include "isa_backend/gen/isa/decoder.h"
#include "isa_backend/gen/isa/encoder.h"
#include "isa_backend/gen/isa/layout.h"
#include "isa_backend/gen/isa/opcodes.h"
#include "isa_backend/gen/isa/syntax.h"
#include "isa_backend/gen/isa/validator.h"

namespace heddle::gen {
namespace {

// Proposes instructions with little regard for the rules, and keeps those that pass.
class Generator {
 public:
  Generator(const hw::Generation& generation, uint32_t seed)
      : generation_(generation), layout_(LayoutOf(generation)), random_(seed) {}

  Instruction Next() {
    Opcode opcode = Opcode::kIllegal;
    while (opcode == Opcode::kIllegal) opcode = Among(layout_.opcodes).value;
    // Some opcodes have no legal compact form, so that search is bounded.
    for (int tries = IsArithmetic(opcode) && OneIn(2) ? 300 : 0; tries > 0; --tries) {
      const std::optional<Instruction> instruction = ProposeCompact(opcode);
      if (instruction && IsLegal(*instruction)) return *instruction;
    }
    while (true) {
      const Instruction instruction = Propose(opcode);
      if (IsLegal(instruction)) return instruction;
    }
  }

  uint32_t Below(uint32_t limit) { return random_() % limit; }

 private:
  bool OneIn(uint32_t odds) { return Below(odds) == 0; }
  uint8_t PowerOfTwo(uint32_t most_doublings) { return 1 << Below(most_doublings + 1); }
  template <typename T>
  T Among(std::span<const T> choices) {
    return choices[Below(choices.size())];
  }
  template <typename T>
  T Named() {
    return Among(Words(T())).value;
  }

  bool IsLegal(const Instruction& instruction) {
    std::vector<std::byte> code;
    return Validate(generation_, instruction).ok() && Encode(generation_, instruction, code).ok();
  }

  std::optional<Instruction> ProposeCompact(Opcode opcode) {
    const uint64_t opcode_bits = std::ranges::find(layout_.opcodes, opcode, &Code<Opcode>::value)->bits;
    const uint64_t word = (random_() & ~kOpcodeField.Mask()) | kCompactedField.Mask() | opcode_bits;
    absl::StatusOr<Instruction> instruction = Decode(generation_, std::as_bytes(std::span(&word, 1)));
    if (!instruction.ok() || IsMacro(*instruction)) return std::nullopt;
    DropUnwritable(*instruction);
    for (Operand* operand : {&instruction->destination, &instruction->sources[0], &instruction->sources[1]}) {
      if (operand->file < File::kGeneral) {
        operand->file = operand->file == File::kNull ? File::kNull : File::kAccumulator;
        operand->number = operand->byte = 0;
      }
    }
    return *instruction;
  }

  // Assembly has no way to write these.
  void DropUnwritable(Instruction& instruction) const {
    if (instruction.opcode == Opcode::kMath && generation_.id < hw::GenerationId::kGen8) {
      for (Operand& source : instruction.sources) source.negate = source.absolute = false;
    }
    if (instruction.predicate != Predicate::kNone) return;
    instruction.invert_predicate = false;
    if (instruction.condition == Condition::kNone && !HasEarlyOut(instruction)) instruction.flag = 0;
  }

  Instruction Propose(Opcode opcode) {
    Instruction instruction = {.opcode = opcode};
    const Form form = Describe(opcode).form;
    if (form == Form::kBare) return instruction;
    Controls(instruction);
    if (IsArithmetic(opcode)) {
      Arithmetic(instruction);
    } else if (form == Form::kSend) {
      Send(instruction);
    } else if (form == Form::kSync) {
      instruction.sync = Named<SyncFunction>();
      const bool takes_tokens =
          instruction.sync == SyncFunction::kAllRead || instruction.sync == SyncFunction::kAllWrite;
      if (takes_tokens && OneIn(2)) instruction.sources[0] = Immediate(Type::kUD, 1 + Below(0xffff));
    } else if (form == Form::kWait) {
      instruction.sources[0].file = File::kNotification;
    } else {
      Branch(instruction);
    }
    DropUnwritable(instruction);
    return instruction;
  }

  void Controls(Instruction& instruction) {
    if (HasChannels(instruction.opcode)) {
      instruction.execution_size = PowerOfTwo(5);
      instruction.channel_offset = Below(8) * 4 / instruction.execution_size * instruction.execution_size;
    }
    instruction.no_mask = OneIn(2) || instruction.opcode == Opcode::kJmpi || instruction.opcode == Opcode::kWait;
    if (OneIn(3) && Describe(instruction.opcode).form > Form::kSync) instruction.predicate = Named<Predicate>();
    instruction.invert_predicate = OneIn(2);
    instruction.flag = Below(4);
    instruction.breakpoint = OneIn(16);
    if (!generation_.has_software_scoreboard) return;
    Scoreboard& scoreboard = instruction.scoreboard;
    scoreboard.distance = OneIn(2) ? Below(8) : 0;
    scoreboard.use = static_cast<Scoreboard::Use>(Below(4));
    scoreboard.token = scoreboard.use == Scoreboard::Use::kNone ? 0 : Below(16);
  }

  Operand Register(const Instruction& instruction, Type type, Region region) {
    Operand operand = GeneralRegister(Below(128), OneIn(2) ? 0 : Below(32 / SizeOf(type)) * SizeOf(type), type, region);
    if (IsMacro(instruction)) {
      operand.byte = 0;
      operand.macro_register = Below(9);
    } else if (OneIn(8)) {
      constexpr File kFiles[] = {File::kNull,  File::kAddress, File::kAccumulator, File::kFlag,
                                 File::kState, File::kControl, File::kTimestamp};
      operand.file = SourceCount(instruction) == 3 ? File::kAccumulator : Among<File>(kFiles);
      operand.number = operand.file == File::kAccumulator || operand.file == File::kFlag ? Below(2) : 0;
      if (operand.file != File::kAddress && operand.file != File::kAccumulator) operand.byte %= 4;
    } else if (OneIn(8)) {
      operand = GeneralRegister(0, 0, type, region);
      operand.indirect = true;
      operand.address_subregister = Below(16);
      operand.address_offset = static_cast<int16_t>(Below(1024) - 512);
    }
    return operand;
  }

  Region SourceRegion(const Instruction& instruction, int index) {
    if (IsMacro(instruction)) return StridedRegion(1);
    if (OneIn(4)) return kScalarRegion;
    if (SourceCount(instruction) < 3) {
      return {OneIn(8) ? Region::kAddressPerRow : static_cast<uint8_t>(PowerOfTwo(6) / 2), PowerOfTwo(4),
              static_cast<uint8_t>(PowerOfTwo(3) / 2)};
    }
    if (generation_.has_align1_ternary)
      return index == 2 ? StridedRegion(PowerOfTwo(2)) : TernaryRegion(PowerOfTwo(3), PowerOfTwo(3) / 2);
    if (instruction.execution_size == 1) return kScalarRegion;
    return index == 2 ? StridedRegion(1) : TernaryRegion(2, 1);
  }

  Operand RandomImmediate(Type type) {
    if (OneIn(8)) type = IsFloat(type) ? Type::kVF : OneIn(2) ? Type::kV : Type::kUV;
    const uint32_t bits = IsPackedVector(type) ? 32 : SizeOf(type) * 8;
    const uint32_t zeros = Below(bits);
    return Immediate(type, random_() >> (64 - bits) >> zeros << (IsFloat(type) ? zeros : 0));
  }

  void Arithmetic(Instruction& instruction) {
    if (instruction.opcode == Opcode::kMath) instruction.math = Named<MathFunction>();
    // Intel's assembler widens a madm of one channel to a vector.
    if (instruction.opcode == Opcode::kMadm && instruction.execution_size == 1) instruction.execution_size = 4;
    if (OneIn(3)) instruction.condition = Named<Condition>();
    instruction.saturate = OneIn(4);
    instruction.write_accumulator = OneIn(8);
    for (bool* option : {&instruction.atomic, &instruction.no_dependency_check, &instruction.no_dependency_clear})
      *option = OneIn(12);
    instruction.switch_thread = !instruction.atomic && OneIn(generation_.workarounds.null_compare_switches ? 3 : 12);

    const Type common = Among(layout_.register_types).value;
    const auto type = [&] { return OneIn(4) && !IsMacro(instruction) ? Among(layout_.register_types).value : common; };
    const bool is_packed = IsMacro(instruction) || (SourceCount(instruction) == 3 && !generation_.has_align1_ternary);
    instruction.destination = Register(instruction, type(), DestinationRegion(is_packed ? 1 : PowerOfTwo(2)));
    for (uint32_t i = 0; i < SourceCount(instruction); ++i) {
      Operand& source = instruction.sources[i];
      if (OneIn(4) && !IsMacro(instruction)) {
        source = RandomImmediate(type());
      } else {
        source = Register(instruction, type(), SourceRegion(instruction, i));
        source.negate = OneIn(5);
        source.absolute = OneIn(5);
      }
    }
  }

  Operand Payload() { return OneIn(4) ? Operand() : GeneralRegister(Below(128), 0, Type::kUD, kScalarRegion); }

  void Send(Instruction& instruction) {
    const bool is_modern = generation_.has_software_scoreboard;
    const bool is_split = is_modern || IsSplitSend(instruction.opcode);
    instruction.destination = Payload();
    instruction.sources[0] = Payload();
    if (is_split) instruction.sources[1] = Payload();
    (is_modern ? instruction.serialize : instruction.no_source_dependency) = OneIn(4);

    Message& message = instruction.message;
    message.descriptor_in_register = OneIn(4);
    if (!message.descriptor_in_register) message.descriptor = random_();
    message.extended_descriptor_in_register = OneIn(4);
    if (message.extended_descriptor_in_register) {
      message.extended_subregister = Below(8);
    } else {
      message.extended_descriptor = random_() & (is_modern ? 0xffffffc0 : is_split ? 0xffff03c0 : 0xffff0000);
      if (!generation_.has_split_send) message.extended_descriptor = 0;
    }
    // Before Gen12, assembly writes the function only as part of an immediate extended descriptor.
    if (is_modern || !message.extended_descriptor_in_register) message.function = Named<SharedFunction>();
    message.end_of_thread = OneIn(2);
  }

  void Branch(Instruction& instruction) {
    const Opcode opcode = instruction.opcode;
    const auto address = [&] { return GeneralRegister(Below(128), Below(4) * 8, Type::kD, kScalarRegion); };
    if (Describe(opcode).form == Form::kCall) instruction.destination = address();
    if (opcode == Opcode::kRet || (MayJumpIndirectly(opcode) && OneIn(2))) instruction.sources[0] = address();
    instruction.branch_control =
        (opcode == Opcode::kIf || opcode == Opcode::kElse || opcode == Opcode::kGoto) && OneIn(2);
  }

  const hw::Generation& generation_;
  const Layout& layout_;
  std::mt19937_64 random_;
};

}  // namespace

std::vector<Instruction> RandomInstructions(const hw::Generation& generation, uint32_t seed, uint32_t count) {
  Generator generator(generation, seed);
  std::vector<Instruction> instructions;
  std::vector<int32_t> offsets = {0};
  for (uint32_t i = 0; i < count; ++i) {
    instructions.push_back(generator.Next());
    offsets.push_back(offsets.back() + static_cast<int32_t>(instructions.back().Bytes()));
  }
  for (uint32_t i = 0; i < count; ++i) {
    Instruction& instruction = instructions[i];
    const Form form = Describe(instruction.opcode).form;
    if ((form != Form::kJump && form != Form::kFork && form != Form::kCall) ||
        instruction.sources[0].file != File::kNull)
      continue;
    instruction.jip = offsets[generator.Below(count)] - (instruction.opcode == Opcode::kCalla ? 0 : offsets[i]);
    if (HasUip(generation, instruction.opcode)) instruction.uip = offsets[generator.Below(count)] - offsets[i];
  }
  return instructions;
}

}  // namespace heddle::gen
