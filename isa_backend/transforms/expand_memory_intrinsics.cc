#include "isa_backend/transforms/expand_memory_intrinsics.h"

#include <algorithm>

#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LowerMemIntrinsics.h"

namespace heddle::transforms {
namespace {

constexpr uint64_t kWordBytes = 4;  // The size of most accesses that will meet the same memory.
constexpr uint64_t kMaxUnrolledPieces = 32;

// The largest piece, up to a word, that the alignments and the length allow.
llvm::Align PieceSize(const llvm::MemIntrinsic& call) {
  llvm::Align size = std::min(llvm::Align(kWordBytes), call.getDestAlign().valueOrOne());
  if (const auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(&call))
    size = std::min(size, copy->getSourceAlign().valueOrOne());
  const auto* length = llvm::dyn_cast<llvm::ConstantInt>(call.getLength());
  return llvm::commonAlignment(size, length ? length->getZExtValue() : 1);
}

void EmitPiece(llvm::IRBuilderBase& builder, llvm::MemIntrinsic& call, llvm::Align size, llvm::Value* index) {
  llvm::Type* type = builder.getIntNTy(size.value() * 8);
  llvm::Value* value = nullptr;
  if (auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(&call)) {
    value = builder.CreateAlignedLoad(type, builder.CreateInBoundsGEP(type, copy->getRawSource(), index), size,
                                      call.isVolatile());
  } else {
    const llvm::APInt ones = llvm::APInt::getSplat(size.value() * 8, llvm::APInt(8, 1));
    value = builder.CreateMul(builder.CreateZExt(llvm::cast<llvm::MemSetInst>(call).getValue(), type),
                              builder.getInt(ones));
  }
  builder.CreateAlignedStore(value, builder.CreateInBoundsGEP(type, call.getRawDest(), index), size, call.isVolatile());
}

void Expand(llvm::MemIntrinsic& call) {
  if (auto* move = llvm::dyn_cast<llvm::MemMoveInst>(&call)) {
    llvm::expandMemMoveAsLoop(move, llvm::TargetTransformInfo(call.getDataLayout()));
    return;
  }
  llvm::IRBuilder<> builder(&call);
  const llvm::Align size = PieceSize(call);
  llvm::Value* pieces = builder.CreateLShr(call.getLength(), llvm::Log2(size));
  if (const auto* count = llvm::dyn_cast<llvm::ConstantInt>(pieces);
      count && count->getZExtValue() <= kMaxUnrolledPieces) {
    for (uint64_t index = 0; index < count->getZExtValue(); ++index)
      EmitPiece(builder, call, size, builder.getInt64(index));
    return;
  }
  llvm::Instruction* if_any =
      llvm::SplitBlockAndInsertIfThen(builder.CreateIsNotNull(pieces), call.getIterator(), false);
  const auto [body, index] = llvm::SplitBlockAndInsertSimpleForLoop(pieces, if_any->getIterator());
  builder.SetInsertPoint(body);
  EmitPiece(builder, call, size, index);
}

}  // namespace

void ExpandMemoryIntrinsics(llvm::Function& function) {
  llvm::SmallVector<llvm::IntrinsicInst*> calls;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) calls.push_back(call);
  }
  for (llvm::IntrinsicInst* call : calls) {
    if (auto* memory = llvm::dyn_cast<llvm::MemIntrinsic>(call)) {
      Expand(*memory);
    } else if (!call->getType()->isVoidTy() ||
               !(call->isAssumeLikeIntrinsic() || call->getIntrinsicID() == llvm::Intrinsic::prefetch)) {
      continue;
    }
    call->eraseFromParent();
  }
}

}  // namespace heddle::transforms
