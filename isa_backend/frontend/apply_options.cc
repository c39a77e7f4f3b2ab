#include "isa_backend/frontend/apply_options.h"

#include "isa_backend/frontend/kernels.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/MDBuilder.h"

namespace heddle::frontend {
namespace {

// In ulp. Zero for an operation that must be correctly rounded.
float AllowedError(const llvm::Instruction& instruction) {
  if (!instruction.getType()->getScalarType()->isFloatTy()) return 0;
  if (instruction.getOpcode() == llvm::Instruction::FDiv) return 2.5;
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
  return callee && callee->isDeclaration() && callee->getName().starts_with("_Z4sqrt") ? 3 : 0;
}

}  // namespace

void AllowStandardError(llvm::Module& module, const Options& options) {
  if (options.exact_divide_and_sqrt) return;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (const float ulps = AllowedError(instruction); ulps > 0)
        instruction.setMetadata(llvm::LLVMContext::MD_fpmath, llvm::MDBuilder(module.getContext()).createFPMath(ulps));
    }
  }
}

void MarkGroupUniformity(llvm::Module& module, const Options& options) {
  for (llvm::Function& function : module)
    function.addFnAttr(kUniformGroupsAttribute, llvm::toStringRef(options.uniform_groups));
}

}  // namespace heddle::frontend
