// Integer arithmetic of any width on 32-bit pieces.
#pragma once

#include "llvm/IR/IRBuilder.h"

namespace heddle::gen::lowering {

// The least significant first. The bits of the last one that lie past the integer's width are zero.
using Limbs = llvm::SmallVector<llvm::Value*, 2>;

inline constexpr unsigned kLimbBits = 32;

// Works best with a builder that simplifies, since many limbs are constants.
class LimbArithmetic {
 public:
  explicit LimbArithmetic(llvm::IRBuilderBase& builder) : builder_(builder) {}

  Limbs Constant(const llvm::APInt& value);
  // From `from` bits to `to` bits.
  Limbs Resize(Limbs value, unsigned from, unsigned to, bool is_signed);
  // Any binary operation but division.
  Limbs Apply(llvm::Instruction::BinaryOps opcode, const Limbs& a, const Limbs& b, unsigned bits);
  // The full product of two dwords.
  Limbs MultiplySigned(llvm::Value* a, llvm::Value* b);
  llvm::Value* Compare(llvm::CmpInst::Predicate predicate, Limbs a, Limbs b, unsigned bits);

 private:
  llvm::Value* Zero() { return builder_.getInt32(0); }
  Limbs Add(const Limbs& a, const Limbs& b, bool subtract);
  Limbs Multiply(const Limbs& a, const Limbs& b);
  Limbs Shift(llvm::Instruction::BinaryOps opcode, Limbs value, llvm::Value* amount);

  llvm::IRBuilderBase& builder_;
};

}  // namespace heddle::gen::lowering
