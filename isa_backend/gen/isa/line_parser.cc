#include "isa_backend/gen/isa/line_parser.h"

#include <cctype>
#include <limits>
#include <string>

#include "absl/strings/str_format.h"
#include "isa_backend/gen/isa/immediate_text.h"
#include "isa_backend/gen/isa/opcodes.h"
#include "isa_backend/gen/isa/syntax.h"

namespace heddle::gen {
namespace {

// Recursive descent. After the first error the rest of the line is dropped, so that the callers need no checks.
class LineParser {
 public:
  LineParser(const hw::Generation& generation, std::string_view line) : generation_(generation), rest_(line) {}

  absl::StatusOr<ParsedLine> Run() {
    Prefix();
    const Form form = Mnemonic();
    if (HasChannels(instruction_.opcode)) Channels();
    switch (form) {
      case Form::kBare:
        break;
      case Form::kWait:
        Source(0);
        break;
      case Form::kSync:
        TokenSet();
        break;
      case Form::kUnary:
      case Form::kBinary:
      case Form::kTernary:
        Arithmetic();
        break;
      case Form::kSend:
        Send();
        break;
      default:
        Branch(form);
    }
    Options();
    if (!Peek().empty()) Fail("the end of the line");
    if (!error_.empty()) return absl::InvalidArgumentError(error_);
    return ParsedLine{instruction_, labels_};
  }

 private:
  std::string_view Peek() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r"), rest_.size()));
    return rest_;
  }

  void Fail(std::string_view expected) {
    if (error_.empty()) error_ = absl::StrFormat("expected %s at '%s'", expected, Peek().substr(0, 24));
    rest_ = {};
  }

  bool Accept(std::string_view text) {
    if (!Peek().starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  void Expect(std::string_view text) {
    if (!Accept(text)) Fail(absl::StrFormat("'%s'", text));
  }

  // The longest prefix whose characters all pass.
  std::string_view Look(bool (*passes)(unsigned char)) {
    Peek();
    return {rest_.begin(), std::ranges::find_if_not(rest_, passes)};
  }
  std::string_view LookLetters() {
    return Look([](unsigned char c) { return std::isalpha(c) != 0; });
  }
  std::string_view LookWord() {
    return Look([](unsigned char c) { return std::isalnum(c) || c == '_'; });
  }

  template <typename T>
  T Named(std::string_view what, std::string_view text) {
    const std::optional<T> value = text.empty() ? std::nullopt : ValueNamed<T>(text);
    value ? Expect(text) : Fail(what);
    return value.value_or(T());
  }

  template <typename T>
  T Number() {
    const bool negative = std::numeric_limits<T>::is_signed && Accept("-");
    const std::string_view digits = LookWord();
    const std::optional<uint64_t> magnitude = ParseImmediate(Type::kUD, digits);
    const int64_t value = static_cast<int64_t>(magnitude.value_or(0)) * (negative ? -1 : 1);
    const bool fits = magnitude && value == static_cast<T>(value);
    fits ? Expect(digits) : Fail("a number in range");
    return static_cast<T>(value);
  }

  void Flag() {
    Expect("f");
    const auto number = Number<uint8_t>();
    Expect(".");
    const auto half = Number<uint8_t>();
    const int flag = number * 2 + half;
    if (number > 1 || half > 1) Fail("a flag from f0.0 to f1.1");
    if (instruction_.predicate != Predicate::kNone && flag != instruction_.flag) Fail("the predicate's flag");
    instruction_.flag = flag;
  }

  void Prefix() {
    if (!Accept("(")) return;
    instruction_.no_mask = Accept("W");
    if (!instruction_.no_mask || Accept("&")) {
      instruction_.invert_predicate = Accept("~");
      Flag();
      instruction_.predicate = Accept(".") ? Named<Predicate>("a predicate", LookWord()) : Predicate::kNormal;
    }
    Expect(")");
  }

  Form Mnemonic() {
    const auto info = std::ranges::find(Opcodes(), LookWord(), &OpcodeInfo::name);
    if (info == Opcodes().end()) {
      Fail("an opcode");
      return Form::kBare;
    }
    Expect(info->name);
    instruction_.opcode = info->opcode;
    if (info->opcode == Opcode::kMath) {
      instruction_.math = Suffix<MathFunction>("a math function");
    } else if (info->opcode == Opcode::kSync) {
      instruction_.sync = Suffix<SyncFunction>("a sync function");
    } else if (info->form == Form::kSend && generation_.has_software_scoreboard) {
      instruction_.message.function = Suffix<SharedFunction>("a shared function");
    } else if (info->form == Form::kFork) {
      instruction_.branch_control = Accept(".b");
    }
    return info->form;
  }

  template <typename T>
  T Suffix(std::string_view what) {
    Expect(".");
    return Named<T>(what, LookWord());
  }

  void Channels() {
    Expect("(");
    instruction_.execution_size = Number<uint8_t>();
    if (Accept("|M")) instruction_.channel_offset = Number<uint8_t>();
    Expect(")");
  }

  void RegisterName(Operand& operand) {
    operand.file = Named<File>("a register", LookLetters());
    if (IsNumbered(operand.file)) operand.number = Number<uint8_t>();
  }

  // Leaves the subregister in `byte`, for ScaleSubregister once the type is known.
  void Place(Operand& operand) {
    if (Accept("r[a0.")) {
      operand.file = File::kGeneral;
      operand.indirect = true;
      operand.address_subregister = Number<uint8_t>();
      if (Accept(",")) operand.address_offset = Number<int16_t>();
      return Expect("]");
    }
    RegisterName(operand);
    if (!IsMacro(instruction_)) {
      if (Accept(".")) operand.byte = Number<uint8_t>();
    } else if (!Accept(".nomme")) {
      Expect(".mme");
      operand.macro_register = Number<uint8_t>();
    }
  }

  void ScaleSubregister(Operand& operand) {
    if (operand.byte * SubregisterUnit(operand) >= hw::kRegisterBytes) Fail("a subregister within the register");
    operand.byte *= SubregisterUnit(operand);
  }

  void TypeSuffix(Operand& operand) {
    Expect(":");
    operand.type = Named<Type>("a type", LookWord());
    ScaleSubregister(operand);
  }

  Region SourceRegion(int index) {
    if (IsMacro(instruction_)) return StridedRegion(1);
    Expect("<");
    const auto first = Number<uint8_t>();
    Region region = StridedRegion(first);
    if (SourceCount(instruction_) == 3) {
      if (index < 2) {
        Expect(";");
        region = TernaryRegion(first, Number<uint8_t>());
      }
    } else {
      region = Accept(";") ? Region{first, Number<uint8_t>()} : Region{Region::kAddressPerRow, first};
      Expect(",");
      region.horizontal = Number<uint8_t>();
    }
    Expect(">");
    return region;
  }

  bool AtImmediate() {
    std::string_view text = Peek();
    if (text.starts_with('-')) text.remove_prefix(1);
    return text.find_first_of("0123456789") == 0 || text.starts_with("inf") || text.find("nan(") == 1;
  }

  void Source(int index) {
    Operand& source = instruction_.sources[index];
    if (AtImmediate()) {
      const std::string_view text = Look([](unsigned char c) { return c != ':' && c != ' '; });
      Expect(text);
      source.file = File::kImmediate;
      TypeSuffix(source);
      const std::optional<uint64_t> bits = ParseImmediate(source.type, text);
      if (!bits) Fail(absl::StrFormat("a value of its type in place of '%s'", text));
      source.immediate = bits.value_or(0);
      return;
    }
    source.negate = Accept(Describe(instruction_.opcode).Has(kLogic) ? "~" : "-");
    source.absolute = Accept("(abs)");
    Place(source);
    source.region = SourceRegion(index);
    TypeSuffix(source);
  }

  void Arithmetic() {
    if (!Peek().starts_with("(sat)") && Accept("(")) {
      const bool is_early_out = HasEarlyOut(instruction_) && Accept("eo");
      if (!is_early_out) instruction_.condition = Named<Condition>("a condition", LookWord());
      Expect(")");
      Flag();
    }
    instruction_.saturate = Accept("(sat)");
    Operand& destination = instruction_.destination;
    Place(destination);
    destination.region = DestinationRegion(1);
    if (!IsMacro(instruction_)) {
      Expect("<");
      destination.region.horizontal = Number<uint8_t>();
      Expect(">");
    }
    TypeSuffix(destination);
    for (uint32_t i = 0; i < SourceCount(instruction_); ++i) Source(i);
  }

  void Payload(Operand& operand) {
    RegisterName(operand);
    if (Peek().starts_with(':')) TypeSuffix(operand);
  }

  void Send() {
    const bool is_modern = generation_.has_software_scoreboard;
    Payload(instruction_.destination);
    Payload(instruction_.sources[0]);
    if (is_modern || IsSplitSend(instruction_.opcode)) Payload(instruction_.sources[1]);

    Message& message = instruction_.message;
    message.extended_descriptor_in_register = Accept("a0.");
    if (message.extended_descriptor_in_register) {
      message.extended_subregister = Number<uint8_t>();
    } else if (const auto extended = Number<uint32_t>(); is_modern) {
      message.extended_descriptor = extended;
    } else {
      message.function = static_cast<SharedFunction>(extended & kSharedFunctionMask);
      message.end_of_thread = (extended & kEndOfThreadBit) != 0;
      message.extended_descriptor = extended & ~(kSharedFunctionMask | kEndOfThreadBit);
    }
    message.descriptor_in_register = Accept("a0.0");
    if (!message.descriptor_in_register) message.descriptor = Number<uint32_t>();
  }

  void TokenSet() {
    if (Accept("null")) return;
    Operand& tokens = instruction_.sources[0] = Immediate(Type::kUD, 0);
    Expect("(");
    while (Accept("$")) {
      const auto token = Number<uint8_t>();
      if (token >= generation_.scoreboard_tokens) return Fail("a scoreboard token");
      tokens.immediate |= 1u << token;
      if (!Accept(",")) break;
    }
    Expect(")");
  }

  void AddressRegister(Operand& operand) {
    Place(operand);
    operand.type = Type::kD;
    ScaleSubregister(operand);
  }

  void Target(int32_t& offset, std::string_view& label) {
    if (LookLetters().empty() && !Peek().starts_with('_')) {
      offset = Number<int32_t>();
    } else {
      label = LookWord();
      Expect(label);
    }
  }

  void Branch(Form form) {
    if (form == Form::kCall) AddressRegister(instruction_.destination);
    const size_t word_length = LookWord().size();
    if (form == Form::kReturn || Peek().substr(word_length).starts_with('.'))
      return AddressRegister(instruction_.sources[0]);
    Target(instruction_.jip, labels_[0]);
    if (HasUip(generation_, instruction_.opcode)) Target(instruction_.uip, labels_[1]);
  }

  void Options() {
    if (!Accept("{")) return;
    do {
      Scoreboard& scoreboard = instruction_.scoreboard;
      if (Accept("@")) {
        scoreboard.distance = Number<uint8_t>();
      } else if (Accept("$")) {
        using enum Scoreboard::Use;
        scoreboard.token = Number<uint8_t>();
        scoreboard.use = Accept(".dst") ? kWaitDestination : Accept(".src") ? kWaitSource : kSet;
      } else if (Describe(instruction_.opcode).form == Form::kSend && Accept("EOT")) {
        instruction_.message.end_of_thread = true;
      } else if (Accept(kNoPreemption)) {
        instruction_.atomic = instruction_.switch_thread = true;
      } else if (const auto option = Named<Option>("an option", LookWord())) {
        instruction_.*option = true;
      }
    } while (Accept(","));
    Expect("}");
  }

  const hw::Generation& generation_;
  std::string_view rest_;
  std::string error_;
  Instruction instruction_;
  std::array<std::string_view, 2> labels_;
};

}  // namespace

absl::StatusOr<ParsedLine> ParseLine(const hw::Generation& generation, std::string_view line) {
  return LineParser(generation, line).Run();
}

}  // namespace heddle::gen
