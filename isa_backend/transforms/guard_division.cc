#include "isa_backend/transforms/guard_division.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

namespace heddle::transforms {

void GuardDivision(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (!instruction.isIntDivRem()) continue;
    llvm::IRBuilder<> builder(&instruction);
    llvm::Value* divisor = instruction.getOperand(1);
    instruction.setOperand(
        1, builder.CreateSelect(builder.CreateIsNull(divisor), llvm::ConstantInt::get(divisor->getType(), 1), divisor));
  }
}

}  // namespace heddle::transforms
