// Three kinds of rule, tried in turn: those for aligned values, whose low bits alone differ between work-items; those
// of modular arithmetic; and guesses for operations that usually keep a stride, such as a clamp.
#include "isa_backend/analysis/stride_rules.h"

#include <algorithm>
#include <bit>

#include "llvm/IR/DataLayout.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

namespace heddle::analysis {
namespace {

using llvm::Instruction;
constexpr unsigned kAllBits = Stride::kAllBits;

Stride Sum(const Stride& a, const Stride& b) {
  if (!a.step || !b.step) return {};
  return {static_cast<int64_t>(static_cast<uint64_t>(*a.step) + *b.step), std::min(a.valid_bits, b.valid_bits),
          std::min(a.aligned_bits, b.aligned_bits)};
}

Stride Scaled(const Stride& stride, uint64_t factor) {
  if (!stride.step) return {};
  const unsigned zeros = std::countr_zero(factor);
  // A guess stays a guess.
  const unsigned valid_bits = stride.valid_bits == 0 ? 0 : std::min(stride.valid_bits + zeros, kAllBits);
  return {static_cast<int64_t>(*stride.step * factor), valid_bits, std::min(stride.aligned_bits + zeros, kAllBits)};
}

Stride KeepingLowBits(Stride stride, unsigned bits) {
  if (!stride.IsUniform()) stride.valid_bits = std::min(stride.valid_bits, bits);
  return stride;
}

Stride AsGuess(const Stride& stride) { return stride.step ? Stride::Guess(*stride.step) : Stride{}; }

class Rules {
 public:
  Rules(const Instruction& instruction, llvm::ArrayRef<Shape> operands, Axis axis, const LockStep& lock_step)
      : instruction_(instruction), operands_(operands), axis_(axis), lock_step_(lock_step) {}

  Stride Derive() const {
    const bool is_uniform =
        llvm::all_of(operands_, [&](const Shape& shape) { return shape.strides[axis_].IsUniform(); });
    if (Width(instruction_) == 0) return is_uniform ? Stride::Exact(0) : Stride{};
    Stride stride = is_uniform ? Stride{} : OfAlignedOperand();
    if (!stride.step) stride = OfModularArithmetic();
    if (is_uniform) return Stride::Exact(0, stride.aligned_bits);
    if (!stride.step) stride = OfUsualCase();
    if (!stride.step) return {};
    stride.step = llvm::SignExtend64(*stride.step, Width(instruction_));
    if (stride.valid_bits >= Width(instruction_)) stride.valid_bits = kAllBits;
    return stride;
  }

 private:
  // Zero for a type that cannot have a stride.
  unsigned Width(const llvm::Value& value) const {
    if (!value.getType()->isIntOrPtrTy()) return 0;
    const unsigned bits = instruction_.getDataLayout().getTypeSizeInBits(value.getType());
    return bits <= kAllBits ? bits : 0;
  }
  unsigned OperandWidth() const { return Width(*instruction_.getOperand(0)); }

  const Stride& Operand(unsigned index) const { return operands_[index].strides[axis_]; }

  std::optional<uint64_t> Literal(unsigned index) const {
    const auto* literal = llvm::dyn_cast<llvm::ConstantInt>(instruction_.getOperand(index));
    if (!literal || Width(*literal) == 0) return std::nullopt;
    return literal->getSExtValue();
  }

  // How many low bits hold all that differs between the work-items, with no carry out of them.
  std::optional<unsigned> DifferingBits(unsigned index) const {
    constexpr int64_t kLargestStep = 1 << 24;
    uint64_t span = 0;
    for (unsigned axis = kLanes; axis <= axis_; ++axis) {
      const Stride& stride = operands_[index].strides[axis];
      if (!stride.IsExact() || *stride.step < 0 || *stride.step > kLargestStep) return std::nullopt;
      span += *stride.step * (lock_step_[axis] - 1);
    }
    const unsigned bits = std::bit_width(span);
    if (bits > Operand(index).aligned_bits || bits >= Width(*instruction_.getOperand(index))) return std::nullopt;
    return bits;
  }

  bool IsUniformMultiple(unsigned index, unsigned bits) const {
    return DifferingBits(index) == 0U && Operand(index).aligned_bits >= bits;
  }

  // Whether the bound falls between two aligned blocks of values.
  bool ComparesAlike(llvm::CmpInst::Predicate predicate, unsigned value, unsigned bound) const {
    const std::optional<unsigned> bits = DifferingBits(value);
    if (!bits || llvm::ICmpInst::isEquality(predicate)) return false;
    if (llvm::ICmpInst::isLT(predicate) || llvm::ICmpInst::isGE(predicate)) return IsUniformMultiple(bound, *bits);
    return Literal(bound) && static_cast<unsigned>(std::countr_one(*Literal(bound))) >= *bits;
  }

  Stride OfAlignedOperand() const {
    if (const auto* compare = llvm::dyn_cast<llvm::ICmpInst>(&instruction_)) {
      const bool alike =
          ComparesAlike(compare->getPredicate(), 0, 1) || ComparesAlike(compare->getSwappedPredicate(), 1, 0);
      return alike ? Stride::Exact(0) : Stride{};
    }
    if (!instruction_.isBinaryOp() && !instruction_.isCast()) return {};
    const std::optional<unsigned> bits = DifferingBits(0);
    if (!bits) return {};
    const Stride same = Stride::Exact(*Operand(0).step, *bits);
    switch (instruction_.getOpcode()) {
      case Instruction::ZExt:
      case Instruction::SExt:
        return Operand(0);
      case Instruction::LShr:
      case Instruction::AShr:
        return Literal(1) && *Literal(1) >= *bits ? Stride::Exact(0) : Stride{};
      case Instruction::And:
        if (IsUniformMultiple(1, *bits)) return Stride::Exact(0, Operand(1).aligned_bits);
        return Literal(1) && static_cast<unsigned>(std::countr_one(*Literal(1))) >= *bits ? Operand(0) : Stride{};
      case Instruction::UDiv:
        return IsUniformMultiple(1, *bits) ? Stride::Exact(0) : Stride{};
      case Instruction::URem:
      case Instruction::Xor:
        return IsUniformMultiple(1, *bits) ? same : Stride{};
      default:
        return {};
    }
  }

  Stride OfModularArithmetic() const {
    switch (instruction_.getOpcode()) {
      case Instruction::Or:
        if (!llvm::cast<llvm::PossiblyDisjointInst>(instruction_).isDisjoint()) return {};
        [[fallthrough]];
      case Instruction::Add:
        return Sum(Operand(0), Operand(1));
      case Instruction::Sub:
        return Sum(Operand(0), Scaled(Operand(1), -1));
      case Instruction::Xor:
        if (Literal(1) != ~uint64_t{0}) return {};
        return Sum(Scaled(Operand(0), -1), Stride::Exact(0));
      case Instruction::Mul:
        return OfProduct();
      case Instruction::Shl:
        return Literal(1) && *Literal(1) < kAllBits ? Scaled(Operand(0), uint64_t{1} << *Literal(1)) : Stride{};
      case Instruction::LShr:
      case Instruction::AShr:
        return OfRightShift();
      case Instruction::And:
        return OfMasking();
      case Instruction::Trunc:
      case Instruction::ZExt:
      case Instruction::SExt:
      case Instruction::PtrToInt:
      case Instruction::IntToPtr:
      case Instruction::AddrSpaceCast:
      case Instruction::Freeze:
        return OperandWidth() == 0 ? Stride{} : KeepingLowBits(Operand(0), OperandWidth());
      case Instruction::GetElementPtr:
        return OfAddress();
      case Instruction::Select:
        return Operand(0).IsUniform() && operands_[0].lanes().IsUniform() ? Meet(Operand(1), Operand(2)) : Stride{};
      default:
        return {};
    }
  }

  Stride OfProduct() const {
    if (Literal(1)) return Scaled(Operand(0), *Literal(1));
    if (!Operand(0).IsUniform() || !Operand(1).IsUniform()) return {};
    return Stride::Exact(0, std::min(Operand(0).aligned_bits + Operand(1).aligned_bits, kAllBits));
  }

  // The bits that are shifted out must be the same everywhere.
  Stride OfRightShift() const {
    const Stride& value = Operand(0);
    if (!Literal(1) || *Literal(1) >= OperandWidth() || !value.step) return {};
    const unsigned count = *Literal(1);
    if (value.valid_bits <= count || static_cast<unsigned>(std::countr_zero<uint64_t>(*value.step)) < count) return {};
    return {*value.step >> count, std::min(value.valid_bits, OperandWidth()) - count,
            value.aligned_bits - std::min(value.aligned_bits, count)};
  }

  Stride OfMasking() const {
    const Stride& value = Operand(0);
    if (value.IsUniform() && Operand(1).IsUniform()) {
      return Stride::Exact(0, std::max(value.aligned_bits, Operand(1).aligned_bits));
    }
    if (!Literal(1) || !value.step || *value.step == 0) return {};
    // Bits below the step's lowest are the same everywhere, whatever the mask does to them.
    const uint64_t step = *value.step;
    const unsigned kept = std::countr_one(*Literal(1) | ((step & -step) - 1));
    return kept >= SpanBits(value) ? KeepingLowBits(value, kept) : Stride{};
  }

  Stride OfAddress() const {
    const llvm::DataLayout& layout = instruction_.getDataLayout();
    Stride stride = Operand(0);
    unsigned index = 1;
    for (auto type = llvm::gep_type_begin(instruction_); type != llvm::gep_type_end(instruction_); ++type, ++index) {
      if (type.isStruct()) continue;
      const Stride extended = KeepingLowBits(Operand(index), Width(*type.getOperand()));
      stride = Sum(stride, Scaled(extended, type.getSequentialElementStride(layout)));
    }
    stride.aligned_bits = 0;
    return stride;
  }

  unsigned SpanBits(const Stride& stride) const {
    return std::bit_width(llvm::AbsoluteValue(*stride.step) * (lock_step_[axis_] - 1));
  }

  // Dividing by a small number changes the quotient in the middle of most vectors.
  bool DivisorMayBeLarge() const {
    if (!Operand(0).step || !Operand(1).IsUniform()) return false;
    if (!Literal(1)) return true;
    const uint64_t divisor_bits = instruction_.isShift() ? *Literal(1) : std::bit_width(*Literal(1)) - 1;
    return divisor_bits > SpanBits(Operand(0));
  }

  static Stride MovingOneOf(const Stride& a, const Stride& b) {
    if (!a.step || !b.step || (*a.step != 0 && *b.step != 0 && *a.step != *b.step)) return {};
    return Stride::Guess(*a.step != 0 ? *a.step : *b.step);
  }

  Stride OfUsualCase() const {
    if (axis_ != kLanes) return {};
    if (llvm::isa<llvm::MinMaxIntrinsic>(instruction_)) return MovingOneOf(Operand(0), Operand(1));
    switch (instruction_.getOpcode()) {
      case Instruction::Select:
        return Operand(0).step ? MovingOneOf(Operand(1), Operand(2)) : Stride{};
      case Instruction::ICmp:
        return Operand(0).step && Operand(1).step ? Stride::Guess(0) : Stride{};
      case Instruction::UDiv:
      case Instruction::SDiv:
      case Instruction::LShr:
      case Instruction::AShr:
        return DivisorMayBeLarge() ? Stride::Guess(0) : Stride{};
      case Instruction::URem:
      case Instruction::SRem:
        return DivisorMayBeLarge() ? AsGuess(Operand(0)) : Stride{};
      case Instruction::And:
        if (!Literal(1)) return MovingOneOf(Operand(0), Operand(1));
        [[fallthrough]];
      default:
        return llvm::all_of(operands_, [](const Shape& shape) { return shape.lanes().step == 0; }) ? Stride::Guess(0)
                                                                                                   : Stride{};
    }
  }

  const Instruction& instruction_;
  llvm::ArrayRef<Shape> operands_;
  Axis axis_;
  const LockStep& lock_step_;
};

}  // namespace

Stride DeriveStride(const Instruction& instruction, llvm::ArrayRef<Shape> operands, Axis axis,
                    const LockStep& lock_step) {
  return Rules(instruction, operands, axis, lock_step).Derive();
}

Stride Meet(const Stride& a, const Stride& b) {
  if (!a.step || a.step != b.step) return {};
  return {a.step, std::min(a.valid_bits, b.valid_bits), std::min(a.aligned_bits, b.aligned_bits)};
}

}  // namespace heddle::analysis
