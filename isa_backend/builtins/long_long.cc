#include "isa_backend/builtins/long_long.h"

#include <vector>

#include "isa_backend/builtins/call_undefined.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/IntegerDivision.h"

namespace heddle::builtins {
namespace {

using llvm::Value;

constexpr unsigned kBits = 128;

Value* NegateIf(llvm::IRBuilderBase& b, Value* condition, Value* x) {
  return b.CreateSelect(condition, x->getType()->isIntegerTy() ? b.CreateNeg(x) : b.CreateFNeg(x), x);
}

// Float holds exactly every integer that does not overflow half.
llvm::Type* AtLeastFloat(llvm::Type* type) {
  return type->isHalfTy() ? llvm::Type::getFloatTy(type->getContext()) : type;
}

Value* ToFloating(llvm::IRBuilderBase& b, Value* x, llvm::Type* to, bool is_signed) {
  Value* is_negative = is_signed ? b.CreateIsNeg(x) : b.getFalse();
  x = NegateIf(b, is_negative, x);
  Value* magnitude =
      CallUndefined(b, to->isDoubleTy() ? "__long_long_to_double" : "__long_long_to_float", AtLeastFloat(to),
                    {b.CreateTrunc(b.CreateLShr(x, kBits / 2), b.getInt64Ty()), b.CreateTrunc(x, b.getInt64Ty())});
  return b.CreateFPTrunc(NegateIf(b, is_negative, magnitude), to);
}

Value* FromFloating(llvm::IRBuilderBase& b, Value* x) {
  x = b.CreateFPExt(x, AtLeastFloat(x->getType()));
  const auto half = [&](const char* name) {
    return b.CreateZExt(CallUndefined(b, name, b.getInt64Ty(), x), b.getIntNTy(kBits));
  };
  Value* high = b.CreateShl(half("__long_long_high"), kBits / 2);
  Value* magnitude = b.CreateOr(high, half("__long_long_low"));
  return NegateIf(b, b.CreateFCmpOLT(x, llvm::ConstantFP::getZero(x->getType())), magnitude);
}

bool NeedsRuntime(const llvm::Instruction& instruction) {
  if (llvm::isa<llvm::SIToFPInst, llvm::UIToFPInst>(instruction))
    return instruction.getOperand(0)->getType()->isIntegerTy(kBits);
  return instruction.getType()->isIntegerTy(kBits) &&
         (instruction.isIntDivRem() || llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(instruction));
}

void Expand(llvm::Instruction& instruction) {
  if (auto* division = llvm::dyn_cast<llvm::BinaryOperator>(&instruction)) {
    const bool is_quotient =
        llvm::is_contained({llvm::Instruction::SDiv, llvm::Instruction::UDiv}, division->getOpcode());
    is_quotient ? llvm::expandDivision(division) : llvm::expandRemainder(division);
    return;
  }
  llvm::IRBuilder<> builder(&instruction);
  Value* x = instruction.getOperand(0);
  instruction.replaceAllUsesWith(x->getType()->isIntegerTy() ? ToFloating(builder, x, instruction.getType(),
                                                                          llvm::isa<llvm::SIToFPInst>(instruction))
                                                             : FromFloating(builder, x));
  instruction.eraseFromParent();
}

}  // namespace

void ExpandLongLong(llvm::Function& function) {
  std::vector<llvm::Instruction*> found;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (NeedsRuntime(instruction)) found.push_back(&instruction);
  }
  for (llvm::Instruction* instruction : found) Expand(*instruction);
}

}  // namespace heddle::builtins
