#include "isa_backend/gen/select/flags.h"

#include <algorithm>

#include "llvm/IR/PatternMatch.h"

namespace heddle::gen::select {
namespace {

namespace match = llvm::PatternMatch;
using llvm::CmpInst;
using machine::Op;

// A chain is made again for each user, so a long one is better taken from its register.
constexpr int kMaxChain = 8;

Condition ConditionOf(CmpInst::Predicate predicate) {
  switch (predicate) {
    case CmpInst::ICMP_EQ:
    case CmpInst::FCMP_OEQ:
      return Condition::kEqual;
    case CmpInst::ICMP_SGT:
    case CmpInst::ICMP_UGT:
    case CmpInst::FCMP_OGT:
      return Condition::kGreater;
    case CmpInst::ICMP_SGE:
    case CmpInst::ICMP_UGE:
    case CmpInst::FCMP_OGE:
      return Condition::kGreaterOrEqual;
    case CmpInst::ICMP_SLT:
    case CmpInst::ICMP_ULT:
    case CmpInst::FCMP_OLT:
      return Condition::kLess;
    case CmpInst::ICMP_SLE:
    case CmpInst::ICMP_ULE:
    case CmpInst::FCMP_OLE:
      return Condition::kLessOrEqual;
    default:
      return Condition::kNotEqual;
  }
}

// Removes any negations, and returns whether there was an odd number.
bool StripNot(const llvm::Value*& condition) {
  bool invert = false;
  for (const llvm::Value* inner; match::match(condition, match::m_Not(match::m_Value(inner))); condition = inner)
    invert = !invert;
  return invert;
}

}  // namespace

Op& Guard::ApplyTo(Op& op) const {
  op.predicate = Predicate::kNormal;
  op.flag = flag;
  op.invert_predicate = invert;
  return op;
}

void Flags::EnterBlock(const llvm::BasicBlock* block) {
  block_ = block;
  contents_ = {};
}

bool Flags::IsLocal(const llvm::Value* value) const {
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  return instruction && instruction->getParent() == block_;
}

Flags::Content& Flags::Claim(const llvm::Value* condition, bool is_scalar) {
  const int words = builder_.width() > 16 ? 2 : 1;
  const auto usable = std::span(contents_).first(contents_.size() / words);
  Content& oldest = *std::ranges::min_element(usable, {}, &Content::last_use);
  return oldest = {condition, is_scalar, {static_cast<uint8_t>((&oldest - usable.data()) * words)}, ++clock_};
}

Op& Flags::EmitComparison(const CmpInst& comparison, CmpInst::Predicate predicate, Ref destination) {
  const llvm::Value* a = comparison.getOperand(0);
  const llvm::Value* b = comparison.getOperand(1);
  if (llvm::isa<llvm::Constant>(a)) {
    std::swap(a, b);
    predicate = CmpInst::getSwappedPredicate(predicate);
  }
  const auto operand = [&](const llvm::Value* value, unsigned position) {
    return comparison.isFPPredicate() ? values_.Float(value)
                                      : values_.Integer(value, !CmpInst::isUnsigned(predicate), position);
  };
  destination.type = TypeOf(a);
  Op& op = builder_.Compute(Opcode::kCmp, destination, operand(a, 0), operand(b, 1));
  op.condition = ConditionOf(predicate);
  return op;
}

void Flags::Compare(const CmpInst& comparison) {
  const bool is_scalar = values_.IsScalar(&comparison);
  const Guard guard = Claim(&comparison, is_scalar).guard;
  const Ref result = values_.Define(&comparison);
  // A comparison of doubles would write 64 bits for each lane.
  const bool is_double = TypeOf(comparison.getOperand(0)) == Type::kDF;
  EmitComparison(comparison, comparison.getPredicate(), is_double ? builder_.Discard(Type::kDF, is_scalar) : result)
      .flag = guard.flag;
  if (is_double) guard.ApplyTo(builder_.Compute(Opcode::kSel, result, Ref::Dword(-1), Ref::Dword(0)));
}

// One comparison, whose flag the caller chooses.
Op& Flags::Test(const llvm::Value* condition, bool invert, bool is_scalar) {
  const llvm::Value* inner = condition;
  const bool invert_inner = StripNot(inner) != invert;
  const auto* comparison = llvm::dyn_cast<CmpInst>(inner);
  // The opposite of an order of floats is true for a NaN, which no condition is.
  if (comparison && IsLocal(comparison) &&
      (!invert_inner || comparison->isIntPredicate() || llvm::FCmpInst::isEquality(comparison->getPredicate()))) {
    return EmitComparison(*comparison, invert_inner ? comparison->getInversePredicate() : comparison->getPredicate(),
                          builder_.Discard(TypeOf(comparison->getOperand(0)), is_scalar));
  }
  Op& op = builder_.Compute(Opcode::kCmp, builder_.Discard(Type::kD, is_scalar), values_.Plain(inner), Ref::Dword(0));
  op.condition = invert_inner ? Condition::kEqual : Condition::kNotEqual;
  return op;
}

// Returns whether the flag holds the opposite. A predicated comparison leaves the other lanes' bits alone, which makes
// an `and` or an `or` free.
bool Flags::Evaluate(const llvm::Value* condition, uint8_t flag, bool is_scalar, int depth) {
  const bool is_negated = StripNot(condition);
  const llvm::Value* first = nullptr;
  const llvm::Value* second = nullptr;
  if (depth == kMaxChain || !IsLocal(condition) ||
      !match::match(condition, match::m_LogicalOp(match::m_Value(first), match::m_Value(second)))) {
    Test(condition, false, is_scalar).flag = flag;
    return is_negated;
  }
  if (match::match(second, match::m_LogicalOp())) std::swap(first, second);
  const bool invert = Evaluate(first, flag, is_scalar, depth + 1);
  Guard{flag, invert == match::match(condition, match::m_LogicalAnd())}.ApplyTo(Test(second, invert, is_scalar));
  return invert != is_negated;
}

Guard Flags::GuardFor(const llvm::Value* condition, bool is_scalar) {
  const bool is_negated = StripNot(condition);
  Content* content = std::ranges::find_if(
      contents_, [&](const Content& held) { return held.condition == condition && held.is_scalar == is_scalar; });
  if (content == contents_.end()) {
    content = &Claim(condition, is_scalar);
    content->guard.invert = Evaluate(condition, content->guard.flag, is_scalar, 0);
  }
  content->last_use = ++clock_;
  return {content->guard.flag, content->guard.invert != is_negated};
}

}  // namespace heddle::gen::select
