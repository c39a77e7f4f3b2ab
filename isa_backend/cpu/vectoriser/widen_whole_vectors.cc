#include "isa_backend/cpu/vectoriser/widen_whole_vectors.h"

#include "isa_backend/cpu/vectoriser/permute.h"
#include "isa_backend/cpu/vectoriser/scattered_access.h"
#include "isa_backend/ir/element_count.h"
#include "llvm/Analysis/VectorUtils.h"

namespace heddle::cpu {
namespace {

using ir::ElementCount;
using llvm::Value;

int Length(const Value* value) { return ElementCount(value->getType()); }

int LiteralIndex(const llvm::Instruction& instruction) {
  const auto* index = llvm::cast<llvm::ConstantInt>(instruction.getOperand(instruction.getNumOperands() - 1));
  return index->getLimitedValue(Length(instruction.getOperand(0)) - 1);
}

// `sources` is as in a shufflevector of one lane's `first` and `second`, which have `length` elements each.
Value* ShuffleEachLane(VectorBuilder& builder, Value* first, Value* second, int length, llvm::ArrayRef<int> sources) {
  const int lanes = builder.lanes();
  llvm::SmallVector<int, 64> all;
  for (int lane = 0; lane < lanes; ++lane) {
    for (const int source : sources)
      all.push_back(source < 0 ? source : source / length * lanes * length + lane * length + source % length);
  }
  return builder.CreateShuffleVector(first, second, all);
}

Values AccessTogether(VectorBuilder& builder, llvm::Type* type, Value* address, Value* stored) {
  if (!stored) return {builder.CreateAlignedLoad(builder.Widen(type), address, llvm::Align())};
  builder.CreateAlignedStore(stored, address, llvm::Align());
  return {};
}

Values AccessEachLane(VectorBuilder& builder, llvm::Type* type, const Values& addresses, Value* stored) {
  if (stored) {
    for (const auto [piece, address] : llvm::zip_equal(Split(builder, stored, ElementCount(type)), addresses)) {
      builder.CreateAlignedStore(piece, address, llvm::Align());
    }
    return {};
  }
  Values pieces;
  for (Value* address : addresses) pieces.push_back(builder.CreateAlignedLoad(type, address, llvm::Align()));
  return {Join(builder, pieces)};
}

}  // namespace

Value* MoveElements(VectorBuilder& builder, llvm::Instruction& instruction, unsigned part) {
  if (!llvm::isa<llvm::ShuffleVectorInst, llvm::ExtractElementInst, llvm::InsertElementInst>(instruction))
    return nullptr;
  const int length = Length(instruction.getOperand(0));
  Value* first = builder.Vector(instruction.getOperand(0), part);
  if (llvm::isa<llvm::ExtractElementInst>(instruction))
    return ShuffleEachLane(builder, first, first, length, LiteralIndex(instruction));
  Value* second = builder.Vector(instruction.getOperand(1), part);
  if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction))
    return ShuffleEachLane(builder, first, second, length, shuffle->getShuffleMask());
  llvm::SmallVector<int, 16> sources = llvm::createSequentialMask(0, length, 0);
  sources[LiteralIndex(instruction)] += length;
  return ShuffleEachLane(builder, first, builder.RepeatEach(second, length), length, sources);
}

void WidenVectorAccess(VectorBuilder& builder, llvm::Instruction& access, bool small_buffers) {
  llvm::Type* type = llvm::getLoadStoreType(&access);
  LaneAddresses addresses(builder, llvm::getLoadStorePointerOperand(&access), small_buffers);
  const bool may_be_together = addresses.step() == access.getDataLayout().getTypeStoreSize(type).getFixedValue();
  const auto emit = [&](unsigned part, Value* mask, Value* stored) {
    Value* is_together =
        may_be_together ? builder.CreateAnd(builder.All(mask), addresses.StepHolds(part, mask)) : builder.getFalse();
    return builder.IfElse(
        is_together, [&] { return AccessTogether(builder, type, addresses.First(part), stored); },
        [&] { return AccessEachLane(builder, type, SafeAddresses(builder, addresses, part, mask), stored); });
  };
  if (llvm::isa<llvm::StoreInst>(access)) {
    for (unsigned part = 0; part < builder.parts(); ++part)
      emit(part, builder.masks()[part], builder.Vector(access.getOperand(0), part));
    return;
  }
  const bool parts_share = builder.VectorCount(&access) < builder.parts();
  builder.DefineVectors(&access, [&](unsigned part) {
    return emit(part, parts_share ? builder.Union(builder.masks()) : builder.masks()[part], nullptr)[0];
  });
}

}  // namespace heddle::cpu
