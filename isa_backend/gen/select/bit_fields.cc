#include "isa_backend/gen/select/bit_fields.h"

#include <bit>

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

namespace heddle::gen::select {
namespace {

namespace match = llvm::PatternMatch;
using llvm::Instruction;
using llvm::Value;

constexpr uint64_t kDword = 32;

// A byte or a word of a dword, extended.
struct Part {
  const Value* whole;
  Type type;
  uint64_t low_bit;
};

std::optional<Part> MatchPart(const Instruction& instruction) {
  const Value* x = nullptr;
  uint64_t amount = 0;
  if (match::match(&instruction, match::m_And(match::m_Value(x), match::m_ConstantInt(amount))) &&
      (amount == 0xff || amount == 0xffff))
    return Part{x, amount == 0xff ? Type::kUB : Type::kUW, 0};
  if (!match::match(&instruction, match::m_Shr(match::m_Value(x), match::m_ConstantInt(amount))) ||
      (amount != 16 && amount != 24))
    return std::nullopt;
  const bool is_signed = instruction.getOpcode() == Instruction::AShr;
  return Part{x, amount == 24 ? (is_signed ? Type::kB : Type::kUB) : (is_signed ? Type::kW : Type::kUW), amount};
}

// The same bits, before the shifts and masks that have only moved or kept them.
Part Trace(Part part) {
  const uint64_t bits = SizeOf(part.type) * 8;
  while (true) {
    const Value* x = nullptr;
    uint64_t operand = 0;
    const auto any = match::m_Value(x);
    const auto literal = match::m_ConstantInt(operand);
    uint64_t low = part.low_bit;
    if (match::match(part.whole, match::m_Shr(any, literal))) {
      low += operand;
    } else if (match::match(part.whole, match::m_Shl(any, literal))) {
      low -= operand;
    } else if (!match::match(part.whole, match::m_And(any, literal)) ||
               std::countr_one(operand >> low) < static_cast<int>(bits)) {
      return part;
    }
    if (low >= kDword || low % bits != 0) return part;
    part = {x, part.type, low};
  }
}

uint32_t PossibleBits(const Value* value, const Instruction& user) {
  return llvm::computeKnownBits(value, user.getDataLayout()).getMaxValue().getZExtValue();
}

// The operand of a mask that keeps all of `wanted`, or else the value itself.
const Value* Unmasked(const Value* value, uint32_t wanted) {
  const Value* x = nullptr;
  uint64_t mask = 0;
  return match::match(value, match::m_And(match::m_Value(x), match::m_ConstantInt(mask))) && (wanted & ~mask) == 0
             ? x
             : value;
}

// bfi2 shifts its second source up to its mask, and takes the other bits from its third.
bool Insert(const Context& context, const Instruction& result, const Value* field, const Value* rest) {
  Values& values = context.values;
  const auto* made = llvm::dyn_cast<Instruction>(field);
  if (!made || !made->hasOneUse() || made->getParent() != result.getParent() ||
      values.IsScalar(made) != values.IsScalar(&result))
    return false;
  const Value* source = nullptr;
  uint64_t shift = 0;
  if (!match::match(made, match::m_Shl(match::m_Value(source), match::m_ConstantInt(shift)))) {
    if (made->getOpcode() != Instruction::And) return false;
    source = made;
  }
  const uint32_t end = std::bit_width(PossibleBits(made, result));
  if (shift >= end) return false;
  const uint32_t low_bits = UINT32_MAX >> (kDword - (end - shift));
  const uint32_t mask = low_bits << shift;
  source = Unmasked(source, low_bits);
  if (source == made || (PossibleBits(rest, result) & mask) != 0) return false;
  // Below the field alone, a byte or a word need not be extended.
  const Ref others = end == kDword ? values.LowBits(Unmasked(rest, ~mask), shift) : values.Plain(Unmasked(rest, ~mask));
  context.builder.Compute(Opcode::kBfi2, values.Define(&result).As(Type::kUD), Ref::Constant(Type::kUD, mask),
                          values.LowBits(source, end - shift).As(Type::kUD), others.As(Type::kUD));
  return true;
}

std::optional<Type> TypeWithRange(int64_t least, int64_t greatest) {
  for (const Type type : {Type::kUB, Type::kB, Type::kUW, Type::kW}) {
    const int64_t count = int64_t{1} << SizeOf(type) * 8;
    if (least == (IsSignedInteger(type) ? -count / 2 : 0) && greatest == least + count - 1) return type;
  }
  return std::nullopt;
}

}  // namespace

bool SelectPart(const Context& context, const Instruction& instruction) {
  const std::optional<Part> matched = MatchPart(instruction);
  if (!matched) return false;
  const auto [whole, type, low_bit] = Trace(*matched);
  const Ref dword = context.values.LowBits(whole, low_bit + SizeOf(type) * 8);
  if (dword.IsVariable()) context.values.DefineFolded(&instruction, dword.As(type, low_bit / 8), FoldOf(type));
  return dword.IsVariable();
}

bool SelectInsertion(const Context& context, const Instruction& instruction) {
  if (instruction.getOpcode() != Instruction::Or) return false;
  const Value* a = instruction.getOperand(0);
  const Value* b = instruction.getOperand(1);
  return Insert(context, instruction, a, b) || Insert(context, instruction, b, a);
}

bool SelectSaturation(const Context& context, const Instruction& instruction) {
  const Value* x = nullptr;
  const llvm::APInt* least = nullptr;
  const llvm::APInt* greatest = nullptr;
  const auto raised = match::m_Intrinsic<llvm::Intrinsic::smax>(match::m_Value(x), match::m_APInt(least));
  const auto lowered = match::m_Intrinsic<llvm::Intrinsic::smin>(match::m_Value(x), match::m_APInt(greatest));
  if (!match::match(&instruction, match::m_Intrinsic<llvm::Intrinsic::smin>(raised, match::m_APInt(greatest))) &&
      !match::match(&instruction, match::m_Intrinsic<llvm::Intrinsic::smax>(lowered, match::m_APInt(least))) &&
      !(match::match(&instruction, match::m_Intrinsic<llvm::Intrinsic::umin>(raised, match::m_APInt(greatest))) &&
        least->isZero())) {
    return false;
  }
  const std::optional<Type> type = TypeWithRange(least->getSExtValue(), greatest->getSExtValue());
  if (type) context.values.DefineSaturated(&instruction, context.values.Plain(x), *type);
  return type.has_value();
}

}  // namespace heddle::gen::select
