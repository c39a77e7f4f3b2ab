#include "isa_backend/gen/lowering/native.h"
#include "isa_backend/gen/select/bit_fields.h"
#include "isa_backend/gen/select/context.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

namespace heddle::gen::select {
namespace {

namespace match = llvm::PatternMatch;
namespace op = llvm::Intrinsic;
using llvm::Instruction;
using llvm::Value;

class IntegerSelector {
 public:
  IntegerSelector(const Context& context, const Instruction& instruction)
      : builder_(context.builder), values_(context.values), instruction_(instruction) {}

  bool Run() {
    switch (instruction_.getOpcode()) {
      case Instruction::Add:
        Add();
        break;
      case Instruction::Sub:
        Subtract();
        break;
      case Instruction::Mul:
        Multiply();
        break;
      case Instruction::And:
        Logic(Opcode::kAnd);
        break;
      case Instruction::Or:
        Logic(Opcode::kOr);
        break;
      case Instruction::Xor:
        Logic(Opcode::kXor);
        break;
      case Instruction::Shl:
        Binary(Opcode::kShl, true);
        break;
      case Instruction::LShr:
        ShiftRight(Opcode::kShr, Type::kUD);
        break;
      case Instruction::AShr:
        ShiftRight(Opcode::kAsr, Type::kD);
        break;
      case Instruction::UDiv:
        Divide(MathFunction::kIntQuotient, Type::kUD);
        break;
      case Instruction::SDiv:
        Divide(MathFunction::kIntQuotient, Type::kD);
        break;
      case Instruction::URem:
        Divide(MathFunction::kIntRemainder, Type::kUD);
        break;
      case Instruction::SRem:
        Divide(MathFunction::kIntRemainder, Type::kD);
        break;
      case Instruction::SExt:
        values_.Alias(&instruction_, Plain(0));
        break;
      case Instruction::ZExt:
        values_.DefineFolded(&instruction_, Plain(0).Negated(), kModifier);
        break;
      case Instruction::Call:
        return Call();
      default:
        return false;
    }
    return true;
  }

 private:
  const Value* Argument(unsigned index) const { return instruction_.getOperand(index); }
  Ref Plain(unsigned index, Type type = Type::kD) const { return values_.Plain(Argument(index)).As(type); }
  Ref Result(Type type = Type::kD) { return values_.Define(&instruction_).As(type); }
  Ref Temporary() { return builder_.Temporary(Type::kD, values_.IsScalar(&instruction_)); }
  bool IsBoolean() const { return instruction_.getType()->isIntegerTy(1); }

  machine::Op& Binary(Opcode opcode, bool is_signed, unsigned folds = kNoFold) {
    const Ref a = values_.Integer(Argument(0), is_signed, llvm::isa<llvm::Constant>(Argument(0)), folds);
    return builder_.Compute(opcode, Result(is_signed ? Type::kD : Type::kUD), a,
                            values_.Integer(Argument(1), is_signed, 1, folds));
  }

  void Add() {
    if (IsBoolean()) return Logic(Opcode::kXor);
    for (unsigned i = 0; i < 2; ++i) {
      if (FuseProduct(Argument(i), Argument(1 - i))) return;
    }
    Binary(Opcode::kAdd, true, kModifier);
  }

  // Where mad takes integers, it scales an index and adds it.
  bool FuseProduct(const Value* product, const Value* addend) {
    const auto* instruction = llvm::dyn_cast<Instruction>(product);
    if (!builder_.generation().has_align1_ternary || !instruction || !instruction->hasOneUse() ||
        instruction->getParent() != instruction_.getParent() ||
        values_.IsScalar(product) != values_.IsScalar(&instruction_) || llvm::isa<llvm::Constant>(addend)) {
      return false;
    }
    uint64_t amount = 0;
    std::optional<Ref> factor;
    if (match::match(product, match::m_Shl(match::m_Value(), match::m_ConstantInt(amount))) && amount < 16) {
      factor = Ref::Constant(Type::kUW, 1 << amount);
    } else if (instruction->getOpcode() == Instruction::Mul) {
      factor = AsWord(instruction->getOperand(1));
    }
    if (factor)
      builder_.Compute(Opcode::kMad, Result(), values_.Plain(addend),
                       values_.Operand(instruction->getOperand(0), kUnsignedWord | kSignedWord), *factor);
    return factor.has_value();
  }

  void Subtract() {
    if (IsBoolean()) return Logic(Opcode::kXor);
    if (match::match(Argument(0), match::m_Zero()))
      return values_.DefineFolded(&instruction_, values_.Operand(Argument(1), kModifier).Negated(), kModifier);
    builder_.Compute(
        Opcode::kAdd, Result(), values_.Integer(Argument(0), true, 0, kModifier),
        values_.Integer(Argument(1), true, llvm::isa<llvm::Constant>(Argument(0)) ? 0 : 1, kModifier).Negated());
  }

  // The value as a second operand of at most 16 bits, if it is known to fit.
  std::optional<Ref> AsWord(const Value* value) const {
    const Ref ref = values_.Integer(value, true, 1);
    const llvm::DataLayout& layout = instruction_.getDataLayout();
    if (SizeOf(ref.type) < 4) return ref;
    if (llvm::computeKnownBits(value, layout).countMaxActiveBits() <= 16) return ref.As(Type::kUW);
    return llvm::ComputeMaxSignificantBits(value, layout) <= 16 ? std::optional(ref.As(Type::kW)) : std::nullopt;
  }

  void Multiply() {
    if (IsBoolean()) return Logic(Opcode::kAnd);
    for (const unsigned narrow : {1, 0}) {
      if (const std::optional<Ref> word = AsWord(Argument(narrow))) {
        builder_.Compute(Opcode::kMul, Result(), builder_.InRegister(values_.Integer(Argument(1 - narrow), true, 0)),
                         *word);
        return;
      }
    }
    const Ref a = builder_.InRegister(Plain(0));
    const Ref b = Plain(1);
    if (builder_.generation().has_dword_multiply) {
      builder_.Compute(Opcode::kMul, Result(), a, b);
      return;
    }
    const Ref high = Temporary();
    const Ref shifted = Temporary();
    builder_.Compute(Opcode::kMul, high, a, b.As(Type::kUW, 2));
    builder_.Compute(Opcode::kShl, shifted, high, Ref::Dword(16));
    if (builder_.generation().has_align1_ternary) {
      builder_.Compute(Opcode::kMad, Result(), shifted, a, b.As(Type::kUW));
    } else {
      const Ref low = Temporary();
      builder_.Compute(Opcode::kMul, low, a, b.As(Type::kUW));
      builder_.Compute(Opcode::kAdd, Result(), low, shifted);
    }
  }

  void Logic(Opcode opcode) {
    if (opcode == Opcode::kXor && match::match(Argument(1), match::m_AllOnes()) && Plain(0).IsVariable()) {
      builder_.Compute(Opcode::kNot, Result(), Plain(0));
      if (builder_.generation().has_bitwise_negation) values_.Offer(&instruction_, Plain(0).Negated(), kInversion);
      return;
    }
    Binary(opcode, true, kInversion);
  }

  void ShiftRight(Opcode opcode, Type type) { builder_.Compute(opcode, Result(type), Plain(0, type), Plain(1, type)); }
  void Divide(MathFunction function, Type type) {
    builder_.Math(function, Result(type), Plain(0, type), Plain(1, type));
  }
  void Unary(Opcode opcode) { builder_.Compute(opcode, Result(Type::kUD), builder_.InRegister(Plain(0, Type::kUD))); }

  void MultiplyHigh(Type type) {
    const bool swap = Plain(0).IsImmediate();
    // Where only the first channels have an accumulator, all groups of them must pass for the first.
    const bool ignores_mask =
        builder_.generation().workarounds.accumulator_follows_channels && !values_.IsScalar(&instruction_);
    const Ref result = ignores_mask ? builder_.Share(Temporary().As(type)) : Result(type);
    // mach reads the accumulator at its destination's subregister.
    builder_.Align(result, hw::kRegisterBytes);
    builder_.Append({.action = machine::Action::kMultiplyHigh,
                     .no_mask = ignores_mask,
                     .destination = result,
                     .sources = {builder_.InRegister(Plain(swap, type)), Plain(!swap, type)}},
                    values_.IsScalar(&instruction_));
    if (ignores_mask) builder_.Move(Result(type), result);
  }

  // fbl gives all ones for zero.
  void CountTrailingZeros() {
    const Ref position = Temporary().As(Type::kUD);
    builder_.Compute(Opcode::kFbl, position, builder_.InRegister(Plain(0, Type::kUD)));
    builder_.Compute(Opcode::kSel, Result(Type::kUD), position, Ref::Constant(Type::kUD, 32)).condition =
        Condition::kLess;
  }

  void Absolute() {
    Ref operand = builder_.InRegister(Plain(0));
    operand.absolute = true;
    values_.DefineFolded(&instruction_, operand, kModifier);
  }

  bool Call() {
    using lowering::Native;
    if (const std::optional<Native> native = lowering::CalledNative(instruction_)) {
      if (native != Native::kMultiplyHighSigned && native != Native::kMultiplyHighUnsigned) return false;
      MultiplyHigh(native == Native::kMultiplyHighSigned ? Type::kD : Type::kUD);
      return true;
    }
    switch (const op::ID id = llvm::cast<llvm::CallInst>(instruction_).getIntrinsicID()) {
      case op::smin:
      case op::umin:
        Binary(Opcode::kSel, id == op::smin).condition = Condition::kLess;
        break;
      case op::smax:
      case op::umax:
        Binary(Opcode::kSel, id == op::smax).condition = Condition::kGreaterOrEqual;
        break;
      case op::abs:
        Absolute();
        break;
      case op::ctlz:
        Unary(Opcode::kLzd);
        break;
      case op::cttz:
        CountTrailingZeros();
        break;
      case op::ctpop:
        Unary(Opcode::kCbit);
        break;
      case op::bitreverse:
        Unary(Opcode::kBfrev);
        break;
      case op::fshl:
      case op::fshr:
        builder_.Compute(id == op::fshl ? Opcode::kRol : Opcode::kRor, Result(Type::kUD), Plain(0, Type::kUD),
                         Plain(2, Type::kUD));
        break;
      default:
        return false;
    }
    return true;
  }

  machine::Builder& builder_;
  Values& values_;
  const Instruction& instruction_;
};

}  // namespace

bool SelectIntegerOperation(const Context& context, const Instruction& instruction) {
  if (instruction.getType()->isIntegerTy(32) &&
      (SelectPart(context, instruction) || SelectInsertion(context, instruction) ||
       SelectSaturation(context, instruction))) {
    return true;
  }
  return instruction.getType()->isIntegerTy() && IntegerSelector(context, instruction).Run();
}

}  // namespace heddle::gen::select
