#include "isa_backend/gen/isa/opcodes.h"

namespace heddle::gen {
namespace {

using enum Opcode;

constexpr uint8_t kBitwise = kIntegerOnly | kLogic | kNoSaturation;
constexpr uint8_t kBitCounting = kIntegerOnly | kNoSourceModifiers | kNoSaturation | kNoCondition;
constexpr uint8_t kCarrying = kIntegerOnly | kNoSourceModifiers | kNoSaturation;

constexpr OpcodeInfo kOpcodes[] = {
    {kIllegal, "illegal", Form::kBare},
    {kNop, "nop", Form::kBare},
    {kSync, "sync", Form::kSync},
    {kWait, "wait", Form::kWait},
    {kMov, "mov", Form::kUnary},
    {kMovi, "movi", Form::kUnary, kNoCondition},
    {kNot, "not", Form::kUnary, kBitwise},
    {kBfrev, "bfrev", Form::kUnary, kBitCounting | kDwordOnly},
    {kFrc, "frc", Form::kUnary, kFloatOnly | kNoSaturation},
    {kRndu, "rndu", Form::kUnary, kFloatOnly},
    {kRndd, "rndd", Form::kUnary, kFloatOnly},
    {kRnde, "rnde", Form::kUnary, kFloatOnly},
    {kRndz, "rndz", Form::kUnary, kFloatOnly},
    {kLzd, "lzd", Form::kUnary, kIntegerOnly},
    {kFbh, "fbh", Form::kUnary, kBitCounting | kDwordOnly},
    {kFbl, "fbl", Form::kUnary, kBitCounting},
    {kCbit, "cbit", Form::kUnary, kBitCounting},
    {kF32To16, "f32to16", Form::kUnary},
    {kF16To32, "f16to32", Form::kUnary},
    {kSel, "sel", Form::kBinary},
    {kAnd, "and", Form::kBinary, kBitwise},
    {kOr, "or", Form::kBinary, kBitwise},
    {kXor, "xor", Form::kBinary, kBitwise},
    {kShr, "shr", Form::kBinary, kIntegerOnly},
    {kShl, "shl", Form::kBinary, kIntegerOnly},
    {kAsr, "asr", Form::kBinary, kIntegerOnly},
    {kRor, "ror", Form::kBinary, kIntegerOnly | kNoSourceModifiers | kNoSaturation},
    {kRol, "rol", Form::kBinary, kIntegerOnly | kNoSourceModifiers | kNoSaturation},
    {kCmp, "cmp", Form::kBinary, kNeedsCondition | kNoSaturation},
    {kCmpn, "cmpn", Form::kBinary, kNeedsCondition | kNoSaturation},
    {kBfi1, "bfi1", Form::kBinary, kBitCounting | kDwordOnly},
    {kAdd, "add", Form::kBinary},
    {kMul, "mul", Form::kBinary},
    {kAvg, "avg", Form::kBinary, kIntegerOnly},
    {kMac, "mac", Form::kBinary},
    {kMach, "mach", Form::kBinary, kIntegerOnly | kDwordOnly | kNoCondition | kNoSaturation},
    {kAddc, "addc", Form::kBinary, kCarrying},
    {kSubb, "subb", Form::kBinary, kCarrying},
    {kSmov, "smov", Form::kBinary},
    {kMath, "math", Form::kBinary, kNoCondition},
    {kCsel, "csel", Form::kTernary, kNeedsCondition},
    {kBfe, "bfe", Form::kTernary, kBitCounting | kDwordOnly},
    {kBfi2, "bfi2", Form::kTernary, kBitCounting | kDwordOnly},
    {kMad, "mad", Form::kTernary},
    {kMadm, "madm", Form::kTernary, kFloatOnly},
    {kLrp, "lrp", Form::kTernary, kFloatOnly},
    {kDp4a, "dp4a", Form::kTernary, kIntegerOnly | kDwordOnly | kNoSourceModifiers},
    {kJmpi, "jmpi", Form::kJump},
    {kBrd, "brd", Form::kJump},
    {kIf, "if", Form::kFork},
    {kBrc, "brc", Form::kFork},
    {kElse, "else", Form::kFork},
    {kEndif, "endif", Form::kJump},
    {kWhile, "while", Form::kJump},
    {kBreak, "break", Form::kFork},
    {kCont, "cont", Form::kFork},
    {kHalt, "halt", Form::kFork},
    {kCalla, "calla", Form::kCall},
    {kCall, "call", Form::kCall},
    {kRet, "ret", Form::kReturn},
    {kGoto, "goto", Form::kFork},
    {kJoin, "join", Form::kJump},
    {kSend, "send", Form::kSend},
    {kSendc, "sendc", Form::kSend},
    {kSends, "sends", Form::kSend},
    {kSendsc, "sendsc", Form::kSend},
};

constexpr bool IsInEnumerationOrder() {
  int index = 0;
  for (const OpcodeInfo& info : kOpcodes) {
    if (static_cast<int>(info.opcode) != index++) return false;
  }
  return true;
}
static_assert(IsInEnumerationOrder());

}  // namespace

std::span<const OpcodeInfo> Opcodes() { return kOpcodes; }

const OpcodeInfo& Describe(Opcode opcode) { return kOpcodes[static_cast<int>(opcode)]; }

bool IsArithmetic(Opcode opcode) {
  const Form form = Describe(opcode).form;
  return form == Form::kUnary || form == Form::kBinary || form == Form::kTernary;
}

uint32_t SourceCount(const Instruction& instruction) {
  if (instruction.opcode == kMath) {
    return instruction.math >= MathFunction::kFdiv && instruction.math != MathFunction::kRsqrtm ? 2 : 1;
  }
  switch (Describe(instruction.opcode).form) {
    case Form::kUnary:
      return 1;
    case Form::kBinary:
      return 2;
    case Form::kTernary:
      return 3;
    default:
      return 0;
  }
}

bool IsMacro(const Instruction& instruction) { return instruction.opcode == kMadm || HasEarlyOut(instruction); }

bool HasEarlyOut(const Instruction& instruction) {
  return instruction.opcode == kMath && instruction.math >= MathFunction::kInvm;
}

Instruction MoveOf(Instruction smov) {
  smov.opcode = kMov;
  smov.sources[1] = {};
  return smov;
}

bool IsOutOfOrder(Opcode opcode) { return opcode == kMath || Describe(opcode).form == Form::kSend; }

bool IsSplitSend(Opcode opcode) { return opcode == kSends || opcode == kSendsc; }

bool MayJumpIndirectly(Opcode opcode) {
  return opcode == kJmpi || opcode == kBrd || opcode == kBrc || opcode == kCall || opcode == kCalla;
}

}  // namespace heddle::gen
