#include "isa_backend/transforms/scalarise.h"

#include "isa_backend/ir/element_count.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

namespace heddle::transforms {
namespace {

using ir::ElementCount;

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

// It leaves volatile accesses alone, too. The result means nothing for a store.
llvm::Value* AccessByElement(llvm::Instruction& access) {
  llvm::IRBuilder<> builder(&access);
  llvm::Type* type = llvm::getLoadStoreType(&access);
  const unsigned bytes = type->getScalarSizeInBits() / 8;
  llvm::Value* loaded = llvm::PoisonValue::get(type);
  for (unsigned index = 0; index < ElementCount(type); ++index) {
    llvm::Value* address =
        builder.CreateConstInBoundsGEP1_32(type->getScalarType(), llvm::getLoadStorePointerOperand(&access), index);
    const llvm::Align alignment = llvm::commonAlignment(llvm::getLoadStoreAlignment(&access), index * bytes);
    if (llvm::isa<llvm::StoreInst>(access)) {
      builder.CreateAlignedStore(builder.CreateExtractElement(access.getOperand(0), index), address, alignment, true);
    } else {
      loaded = builder.CreateInsertElement(
          loaded, builder.CreateAlignedLoad(type->getScalarType(), address, alignment, true), index);
    }
  }
  return loaded;
}

bool IsVector(const llvm::Value* value) { return value->getType()->isVectorTy(); }

bool MovesBoundaries(const llvm::BitCastInst& cast) {
  return IsVector(&cast) != IsVector(cast.getOperand(0)) ||
         ElementCount(cast.getSrcTy()) != ElementCount(cast.getDestTy());
}

}  // namespace

bool InvolvesVectors(const llvm::Instruction& instruction) {
  return IsVector(&instruction) || llvm::any_of(instruction.operand_values(), IsVector);
}

void Scalarise(llvm::Function& function, PassRunner& passes) {
  bool has_vectors = false;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (!InvolvesVectors(instruction)) continue;
    has_vectors = true;
    auto* cast = llvm::dyn_cast<llvm::BitCastInst>(&instruction);
    if (!instruction.isVolatile() && !(cast && MovesBoundaries(*cast))) continue;
    llvm::Value* result = cast ? CastByShifting(*cast) : AccessByElement(instruction);
    if (!instruction.use_empty()) instruction.replaceAllUsesWith(result);
    instruction.eraseFromParent();
  }
  if (has_vectors) passes.Run(function, "scalarizer<load-store>,adce");
}

}  // namespace heddle::transforms
