#include "isa_backend/gen/isa/printer.h"

#include <set>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "isa_backend/gen/isa/immediate_text.h"
#include "isa_backend/gen/isa/opcodes.h"
#include "isa_backend/gen/isa/syntax.h"

namespace heddle::gen {
namespace {

using absl::StrFormat;
using Tokens = std::vector<std::string>;
using TargetNamer = absl::FunctionRef<std::string(int32_t)>;

template <typename T>
std::string Name(T value) {
  return std::string(NameOf(value).value_or("?"));
}

std::string FlagText(const Instruction& instruction) {
  return StrFormat("f%d.%d", instruction.flag / 2, instruction.flag % 2);
}

std::string RegisterName(const Operand& operand) {
  return Name(operand.file) + (IsNumbered(operand.file) ? std::to_string(operand.number) : "");
}

std::string PlaceText(const Operand& operand) {
  if (operand.indirect) {
    return operand.address_offset == 0 ? StrFormat("r[a0.%d]", operand.address_subregister)
                                       : StrFormat("r[a0.%d,%d]", operand.address_subregister, operand.address_offset);
  }
  if (!IsNumbered(operand.file) && operand.file != File::kStackPointer && operand.byte == 0) return Name(operand.file);
  return StrFormat("%s.%d", RegisterName(operand), operand.byte / SubregisterUnit(operand));
}

std::string MacroText(const Operand& operand) {
  return RegisterName(operand) +
         (operand.macro_register == Operand::kNoMacroRegister ? ".nomme" : StrFormat(".mme%d", operand.macro_register));
}

std::string RegionText(const Instruction& instruction, int index) {
  const Region& region = instruction.sources[index].region;
  if (index == 2) return StrFormat("<%d>", region.Stride(instruction.execution_size).value_or(region.horizontal));
  if (SourceCount(instruction) == 3) return StrFormat("<%d;%d>", region.vertical, region.horizontal);
  if (region.vertical == Region::kAddressPerRow) return StrFormat("<%d,%d>", region.width, region.horizontal);
  return StrFormat("<%d;%d,%d>", region.vertical, region.width, region.horizontal);
}

std::string SourceText(const Instruction& instruction, int index) {
  const Operand& source = instruction.sources[index];
  if (source.file == File::kImmediate) return PrintImmediate(source.type, source.immediate) + ":" + Name(source.type);
  const char* negation = Describe(instruction.opcode).Has(kLogic) ? "~" : "-";
  return StrFormat("%s%s%s:%s", source.negate ? negation : "", source.absolute ? "(abs)" : "",
                   IsMacro(instruction) ? MacroText(source) : PlaceText(source) + RegionText(instruction, index),
                   Name(source.type));
}

void AddArithmetic(const Instruction& instruction, Tokens& tokens) {
  if (HasEarlyOut(instruction)) {
    tokens.push_back("(eo)" + FlagText(instruction));
  } else if (instruction.condition != Condition::kNone) {
    tokens.push_back(StrFormat("(%s)%s", Name(instruction.condition), FlagText(instruction)));
  }
  const Operand& destination = instruction.destination;
  tokens.push_back(StrFormat("%s%s:%s", instruction.saturate ? "(sat)" : "",
                             IsMacro(instruction)
                                 ? MacroText(destination)
                                 : StrFormat("%s<%d>", PlaceText(destination), destination.region.horizontal),
                             Name(destination.type)));
  for (uint32_t i = 0; i < SourceCount(instruction); ++i) tokens.push_back(SourceText(instruction, i));
}

void AddSend(const hw::Generation& generation, const Instruction& instruction, Tokens& tokens) {
  const bool is_modern = generation.has_software_scoreboard;
  const bool is_split = IsSplitSend(instruction.opcode);
  const auto payload = [&](const Operand& operand, bool with_type) {
    return RegisterName(operand) + (with_type && !is_modern ? ":" + Name(operand.type) : "");
  };
  const auto& [first, second, unused] = instruction.sources;
  tokens.push_back(payload(instruction.destination, is_split || generation.id < hw::GenerationId::kGen8 ||
                                                        instruction.destination.type != Type::kUD));
  tokens.push_back(payload(first, !is_split && first.type != Type::kUD));
  if (is_split || is_modern) tokens.push_back(payload(second, false));

  const Message& message = instruction.message;
  uint32_t extended = message.extended_descriptor;
  if (!is_modern) extended |= static_cast<uint32_t>(message.function) | (message.end_of_thread ? kEndOfThreadBit : 0);
  tokens.push_back(message.extended_descriptor_in_register ? StrFormat("a0.%d", message.extended_subregister)
                                                           : StrFormat("0x%X", extended));
  tokens.push_back(message.descriptor_in_register ? "a0.0" : StrFormat("0x%08X", message.descriptor));
}

std::string TokenSetText(const Operand& operand) {
  if (operand.file != File::kImmediate) return "null";
  Tokens names;
  for (int token = 0; token < 32; ++token) {
    if (operand.immediate >> token & 1) names.push_back(StrFormat("$%d", token));
  }
  return "(" + absl::StrJoin(names, ",") + ")";
}

void AddBranch(const hw::Generation& generation, const Instruction& instruction, TargetNamer name_target,
               Tokens& tokens) {
  const Form form = Describe(instruction.opcode).form;
  if (form == Form::kCall) tokens.push_back(PlaceText(instruction.destination));
  if (instruction.sources[0].file != File::kNull) return tokens.push_back(PlaceText(instruction.sources[0]));
  tokens.push_back(instruction.opcode == Opcode::kCalla ? std::to_string(instruction.jip)
                                                        : name_target(instruction.jip));
  if (HasUip(generation, instruction.opcode)) tokens.push_back(name_target(instruction.uip));
}

void AddPrefix(const Instruction& instruction, Tokens& tokens) {
  Tokens parts;
  if (instruction.no_mask) parts.emplace_back("W");
  if (instruction.predicate != Predicate::kNone) {
    parts.push_back((instruction.invert_predicate ? "~" : "") + FlagText(instruction));
    if (instruction.predicate != Predicate::kNormal) parts.back() += "." + Name(instruction.predicate);
  }
  if (!parts.empty()) tokens.push_back("(" + absl::StrJoin(parts, "&") + ")");
}

std::string Mnemonic(const hw::Generation& generation, const Instruction& instruction) {
  const OpcodeInfo& info = Describe(instruction.opcode);
  std::string name(info.name);
  if (info.opcode == Opcode::kMath) return name + "." + Name(instruction.math);
  if (info.opcode == Opcode::kSync) return name + "." + Name(instruction.sync);
  if (info.form == Form::kSend && generation.has_software_scoreboard)
    return name + "." + Name(instruction.message.function);
  return instruction.branch_control && info.form == Form::kFork ? name + ".b" : name;
}

void AddOptions(Instruction instruction, Tokens& tokens) {
  Tokens options;
  const bool no_preemption = instruction.atomic && instruction.switch_thread;
  if (no_preemption) instruction.atomic = instruction.switch_thread = false;
  for (const auto& [member, text] : Words(Option())) {
    if (instruction.*member) options.emplace_back(text);
    if (member == &Instruction::compacted && instruction.message.end_of_thread) options.emplace_back("EOT");
    if (member == &Instruction::no_dependency_clear && no_preemption) options.emplace_back(kNoPreemption);
  }
  const Scoreboard& scoreboard = instruction.scoreboard;
  if (scoreboard.distance != 0) options.push_back(StrFormat("@%d", scoreboard.distance));
  if (scoreboard.use != Scoreboard::Use::kNone) {
    constexpr const char* kSuffixes[] = {"", "", ".dst", ".src"};
    options.push_back(StrFormat("$%d%s", scoreboard.token, kSuffixes[static_cast<int>(scoreboard.use)]));
  }
  if (!options.empty()) tokens.push_back("{" + absl::StrJoin(options, ",") + "}");
}

std::string PrintWith(const hw::Generation& generation, const Instruction& instruction, TargetNamer name_target) {
  const Form form = Describe(instruction.opcode).form;
  Tokens tokens;
  AddPrefix(instruction, tokens);
  tokens.push_back(Mnemonic(generation, instruction));
  if (HasChannels(instruction.opcode)) {
    tokens.push_back(StrFormat("(%d|M%d)", instruction.execution_size, instruction.channel_offset));
  }
  switch (form) {
    case Form::kBare:
      break;
    case Form::kWait:
      tokens.push_back(SourceText(instruction, 0));
      break;
    case Form::kSync:
      tokens.push_back(TokenSetText(instruction.sources[0]));
      break;
    case Form::kUnary:
    case Form::kBinary:
    case Form::kTernary:
      AddArithmetic(instruction, tokens);
      break;
    case Form::kSend:
      AddSend(generation, instruction, tokens);
      break;
    default:
      AddBranch(generation, instruction, name_target, tokens);
  }
  AddOptions(instruction, tokens);
  return absl::StrJoin(tokens, " ");
}

}  // namespace

std::string Print(const hw::Generation& generation, const Instruction& instruction) {
  return PrintWith(generation, instruction, [](int32_t offset) { return std::to_string(offset); });
}

std::string PrintKernel(const hw::Generation& generation, std::span<const Instruction> instructions) {
  std::vector<int64_t> offsets = {0};
  for (const Instruction& instruction : instructions) offsets.push_back(offsets.back() + instruction.Bytes());

  std::set<int64_t> targets;
  Tokens lines;
  for (size_t i = 0; i < instructions.size(); ++i) {
    lines.push_back(PrintWith(generation, instructions[i], [&](int32_t distance) {
      const int64_t target = offsets[i] + distance;
      if (!std::ranges::binary_search(offsets, target)) return std::to_string(distance);
      targets.insert(target);
      return StrFormat("L%d", target);
    }));
  }
  std::string text;
  for (size_t i = 0; i < offsets.size(); ++i) {
    if (targets.contains(offsets[i])) absl::StrAppendFormat(&text, "L%d:\n", offsets[i]);
    if (i < lines.size()) absl::StrAppendFormat(&text, "%*s%s\n", lines[i].starts_with('(') ? 2 : 6, "", lines[i]);
  }
  return text;
}

}  // namespace heddle::gen
