#include "isa_backend/cpu/promote_halves.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace heddle::cpu {
namespace {

namespace op = llvm::Intrinsic;

bool IsHalves(const llvm::Value* value) {
  return value->getType()->isVectorTy() && value->getType()->getScalarType()->isHalfTy();
}

// Each gives the same result either way: a float has more than twice a half's bits.
llvm::Value* OnFloats(llvm::Instruction& instruction) {
  llvm::IRBuilder<> builder(&instruction);
  llvm::Value* x = instruction.getOperand(0);
  llvm::Type* floats = x->getType()->getWithNewType(builder.getFloatTy());
  if (llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(instruction)) {
    return builder.CreateCast(llvm::cast<llvm::CastInst>(instruction).getOpcode(), builder.CreateFPExt(x, floats),
                              instruction.getType());
  }
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  const op::ID id = call ? call->getIntrinsicID() : op::not_intrinsic;
  if (id == op::fptosi_sat || id == op::fptoui_sat)
    return builder.CreateIntrinsic(call->getType(), id, builder.CreateFPExt(x, floats));
  if (!llvm::is_contained({op::sqrt, op::floor, op::ceil, op::trunc, op::rint, op::roundeven}, id)) return nullptr;
  return builder.CreateFPTrunc(builder.CreateUnaryIntrinsic(id, builder.CreateFPExt(x, floats)), x->getType());
}

}  // namespace

void PromoteHalves(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (instruction.getNumOperands() == 0 || !IsHalves(instruction.getOperand(0))) continue;
    if (llvm::Value* promoted = OnFloats(instruction)) {
      instruction.replaceAllUsesWith(promoted);
      instruction.eraseFromParent();
    }
  }
}

}  // namespace heddle::cpu
