#include "isa_backend/transforms/scalarise.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

namespace heddle::transforms {
namespace {

unsigned ElementCount(const llvm::Type* type) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector ? vector->getNumElements() : 1;
}

// LLVM's scalariser leaves small vectors behind for a cast that moves the boundaries between elements.
llvm::Value* CastByShifting(llvm::BitCastInst& cast) {
  llvm::IRBuilder<> builder(&cast);
  llvm::Value* source = cast.getOperand(0);
  const unsigned source_bits = source->getType()->getScalarSizeInBits();
  const unsigned result_bits = cast.getType()->getScalarSizeInBits();
  llvm::Value* result = llvm::PoisonValue::get(cast.getType());
  for (unsigned index = 0; index < ElementCount(cast.getType()); ++index) {
    const unsigned start = index * result_bits;
    llvm::Value* bits = nullptr;
    for (unsigned from = start / source_bits; from * source_bits < start + result_bits; ++from) {
      llvm::Value* piece = source->getType()->isVectorTy() ? builder.CreateExtractElement(source, from) : source;
      // An unset element, such as the fourth of a three-element vector, must not poison its neighbours.
      if (source_bits < result_bits) piece = builder.CreateFreeze(piece);
      piece = builder.CreateBitCast(piece, builder.getIntNTy(source_bits));
      if (from * source_bits < start) piece = builder.CreateLShr(piece, start - from * source_bits);
      piece = builder.CreateZExtOrTrunc(piece, builder.getIntNTy(result_bits));
      if (from * source_bits > start) piece = builder.CreateShl(piece, from * source_bits - start);
      bits = bits ? builder.CreateOr(bits, piece) : piece;
    }
    llvm::Value* element = builder.CreateBitCast(bits, cast.getType()->getScalarType());
    result = cast.getType()->isVectorTy() ? builder.CreateInsertElement(result, element, index) : element;
  }
  return result;
}

}  // namespace

void Scalarise(llvm::Function& function, PassRunner& passes) {
  bool has_vectors = false;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    const auto is_vector = [](const llvm::Value* value) { return value->getType()->isVectorTy(); };
    if (!is_vector(&instruction) && llvm::none_of(instruction.operand_values(), is_vector)) continue;
    has_vectors = true;
    auto* cast = llvm::dyn_cast<llvm::BitCastInst>(&instruction);
    if (!cast || (is_vector(cast) == is_vector(cast->getOperand(0)) &&
                  ElementCount(cast->getSrcTy()) == ElementCount(cast->getDestTy())))
      continue;
    cast->replaceAllUsesWith(CastByShifting(*cast));
    cast->eraseFromParent();
  }
  if (has_vectors) passes.Run(function, "scalarizer<load-store>,adce");
}

}  // namespace heddle::transforms
