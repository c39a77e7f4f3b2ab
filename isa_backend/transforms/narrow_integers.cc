#include "isa_backend/transforms/narrow_integers.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

namespace heddle::transforms {
namespace {

bool FitsSignedWord(const llvm::Value* value, const llvm::DataLayout& layout) {
  return value->getType()->isIntegerTy(64) && llvm::ComputeMaxSignificantBits(value, layout) <= 32;
}

// One instruction at any width, which a truncation would only delay.
bool IsBitTest(const llvm::Instruction& instruction) {
  namespace match = llvm::PatternMatch;
  return match::match(&instruction, match::m_ICmp(match::m_And(match::m_Value(), match::m_Value()), match::m_Zero()));
}

}  // namespace

void NarrowIntegers(llvm::Function& function) {
  const llvm::DataLayout& layout = function.getDataLayout();
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (!llvm::isa<llvm::ICmpInst, llvm::SIToFPInst, llvm::UIToFPInst>(instruction) || IsBitTest(instruction) ||
        !llvm::all_of(instruction.operand_values(),
                      [&](const llvm::Value* operand) { return FitsSignedWord(operand, layout); })) {
      continue;
    }
    // Sign extension keeps both signed and unsigned order, but not unsigned magnitude.
    if (llvm::isa<llvm::UIToFPInst>(instruction) && !llvm::isKnownNonNegative(instruction.getOperand(0), layout))
      continue;
    llvm::IRBuilder<> builder(&instruction);
    for (llvm::Use& operand : instruction.operands()) operand.set(builder.CreateTrunc(operand, builder.getInt32Ty()));
  }
}

}  // namespace heddle::transforms
