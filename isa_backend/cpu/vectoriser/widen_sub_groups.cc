#include "isa_backend/cpu/vectoriser/widen_sub_groups.h"

#include "isa_backend/cpu/vectoriser/permute.h"

namespace heddle::cpu {

void WidenShuffle(VectorBuilder& builder, llvm::CallInst& call) {
  llvm::Value* value = call.getArgOperand(0);
  llvm::Value* source_lane = call.getArgOperand(1);
  // An inactive lane gives any value, but not poison.
  const auto table = [&](unsigned part) {
    llvm::Value* vector = builder.Vector(value, part);
    return builder.AllActive() ? vector : builder.CreateFreeze(vector);
  };
  builder.DefineBases(&call, [&](unsigned part) {
    if (builder.ShapeOf(value).lanes().IsUniform()) return builder.Base(value, part);
    return builder.CreateExtractElement(table(part),
                                        builder.CreateAnd(builder.Base(source_lane, part), builder.lanes() - 1));
  });
  builder.DefineVectors(
      &call, [&](unsigned part) { return Permute(builder, table(part), builder.Vector(source_lane, part)); });
}

void WidenBallot(VectorBuilder& builder, llvm::CallInst& call) {
  builder.DefineBases(&call, [&](unsigned part) {
    llvm::Value* votes = builder.CreateFreeze(builder.CreateIsNotNull(builder.Vector(call.getArgOperand(0), part)));
    return builder.CreateZExt(builder.Bits(builder.CreateAnd(builder.masks()[part], votes)), call.getType());
  });
}

}  // namespace heddle::cpu
