#include "isa_backend/cpu/vectoriser/widen_sub_groups.h"

#include "isa_backend/cpu/vectoriser/permute.h"

namespace heddle::cpu {

void WidenShuffle(VectorBuilder& builder, llvm::CallInst& call) {
  llvm::Value* value = call.getArgOperand(0);
  llvm::Value* source_lane = call.getArgOperand(1);
  if (builder.ShapeOf(value).lanes().IsUniform()) {
    return builder.DefineBases(&call, [&](unsigned part) { return builder.Base(value, part); });
  }
  Values shuffled;
  for (unsigned part = 0; part < builder.parts(); ++part) {
    // An inactive lane gives any value, but not poison.
    llvm::Value* table = builder.Vector(value, part);
    shuffled.push_back(
        Permute(builder, builder.AllActive() ? table : builder.CreateFreeze(table), builder.Vector(source_lane, part)));
  }
  builder.DefineVectors(&call, [&](unsigned part) { return shuffled[part]; });
  builder.DefineBases(&call, [&](unsigned part) { return builder.CreateExtractElement(shuffled[part], uint64_t{0}); });
  if (builder.ShapeOf(&call).lanes().IsUniform()) builder.DefineSplats(&call, shuffled);
}

void WidenBallot(VectorBuilder& builder, llvm::CallInst& call) {
  builder.DefineBases(&call, [&](unsigned part) {
    llvm::Value* votes = builder.CreateFreeze(builder.CreateIsNotNull(builder.Vector(call.getArgOperand(0), part)));
    return builder.CreateZExt(builder.Bits(builder.CreateAnd(builder.masks()[part], votes)), call.getType());
  });
}

}  // namespace heddle::cpu
