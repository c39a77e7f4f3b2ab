#include "isa_backend/cpu/vectoriser/widen_root_estimate.h"

#include "isa_backend/cpu/vectoriser/permute.h"
#include "isa_backend/ir/element_count.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicsX86.h"

namespace heddle::cpu {
namespace {

using llvm::Value;
namespace op = llvm::Intrinsic;

constexpr unsigned kLeastBits = 128;
constexpr unsigned kMostBits = 512;

Value* EstimateRegister(VectorBuilder& builder, Value* x) {
  constexpr op::ID kForFloats[] = {op::x86_avx512_rsqrt14_ps_128, op::x86_avx512_rsqrt14_ps_256,
                                   op::x86_avx512_rsqrt14_ps_512};
  constexpr op::ID kForDoubles[] = {op::x86_avx512_rsqrt14_pd_128, op::x86_avx512_rsqrt14_pd_256,
                                    op::x86_avx512_rsqrt14_pd_512};
  const unsigned size = llvm::Log2_64(x->getType()->getPrimitiveSizeInBits() / kLeastBits);
  Value* mask = builder.getInt(llvm::APInt::getAllOnes(std::max(ir::ElementCount(x->getType()), 8U)));
  return builder.CreateIntrinsic((x->getType()->getScalarType()->isFloatTy() ? kForFloats : kForDoubles)[size],
                                 {x, x, mask});
}

Value* Estimate(VectorBuilder& builder, Value* x) {
  const unsigned lanes = ir::ElementCount(x->getType());
  const unsigned bits = x->getType()->getScalarSizeInBits();
  if (const unsigned copies = kLeastBits / (lanes * bits); copies > 1) {
    Value* padded = builder.CreateShuffleVector(x, llvm::createReplicatedMask(copies, lanes));
    return builder.CreateShuffleVector(EstimateRegister(builder, padded), llvm::createStrideMask(0, copies, lanes));
  }
  Values pieces = Split(builder, x, std::min(lanes, kMostBits / bits));
  for (Value*& piece : pieces) piece = EstimateRegister(builder, piece);
  return Join(builder, pieces);
}

}  // namespace

void WidenRootEstimate(VectorBuilder& builder, llvm::CallInst& call) {
  Value* x = call.getArgOperand(0);
  builder.DefineBases(&call, [&](unsigned part) {
    return builder.CreateExtractElement(Estimate(builder, builder.CreateVectorSplat(1, builder.Base(x, part))),
                                        uint64_t{0});
  });
  builder.DefineVectors(&call, [&](unsigned part) { return Estimate(builder, builder.Vector(x, part)); });
}

}  // namespace heddle::cpu
