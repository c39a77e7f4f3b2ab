// Division and square roots, from the hardware's estimates of reciprocals.
#pragma once

#include "llvm/IR/IRBuilder.h"

namespace heddle::gen::lowering {

// Within the 2.5 ulp that OpenCL asks of floats by default.
llvm::Value* ApproximateQuotient(llvm::IRBuilderBase& builder, llvm::Value* a, llvm::Value* b);

// For floats, and correctly rounded nearly always. It splits the builder's block.
llvm::Value* CloseQuotient(llvm::IRBuilderBase& builder, llvm::Value* a, llvm::Value* b);

// Correctly rounded, for float or double. The quotient splits the builder's block.
llvm::Value* ExactQuotient(llvm::IRBuilderBase& builder, llvm::Value* a, llvm::Value* b);
llvm::Value* ExactRoot(llvm::IRBuilderBase& builder, llvm::Value* x);

}  // namespace heddle::gen::lowering
