#include "isa_backend/nvptx/cooperation.h"

#include "isa_backend/analysis/shape_analysis.h"
#include "isa_backend/nvptx/place_items.h"
#include "isa_backend/nvptx/warp_masks.h"
#include "isa_backend/transforms/canonicalise_flow.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

namespace heddle::nvptx {
namespace {

namespace op = llvm::Intrinsic;
using ir::Primitive;
using llvm::Value;

class Lowering {
 public:
  Lowering(llvm::Function& kernel, const Layout& layout, unsigned sub_group_size)
      : kernel_(kernel),
        shares_block_(layout.max_units_per_block > 1),
        shares_warp_(shares_block_ && Volume(*layout.threads) < kWarpThreads),
        width_(shares_block_ ? std::min<unsigned>(sub_group_size, Volume(*layout.threads)) : sub_group_size) {}

  void Run(transforms::PassRunner& passes) {
    if (!Calls([&](Primitive primitive, const llvm::BasicBlock*) {
          return primitive == Primitive::kBarrier || IsWithinWarp(primitive);
        }))
      return;
    Analyse(passes);
    const bool needs_masks = Calls([&](Primitive primitive, const llvm::BasicBlock* block) {
      return IsWithinWarp(primitive) && !shapes_->divergence().IsConvergent(block);
    });
    if (needs_masks) {
      passes.Run(kernel_, "unify-loop-exits,structurizecfg");
      Analyse(passes);
      masks_ = TrackWarpMasks(kernel_, *order_, shapes_->divergence());
    }
    ir::ReplacePrimitives(kernel_, [&](llvm::IRBuilderBase& builder, Primitive primitive, llvm::CallInst& call) {
      return Lower(builder, primitive, call);
    });
  }

 private:
  bool IsWithinWarp(Primitive primitive) const {
    return llvm::is_contained({Primitive::kShuffle, Primitive::kBallot, Primitive::kSubGroupBarrier}, primitive) ||
           (primitive == Primitive::kBarrier && shares_block_);
  }

  bool Calls(llvm::function_ref<bool(Primitive, const llvm::BasicBlock*)> matches) const {
    return llvm::any_of(llvm::instructions(kernel_), [&](const llvm::Instruction& instruction) {
      const auto primitive = ir::CalledPrimitive(instruction);
      return primitive && matches(*primitive, instruction.getParent());
    });
  }

  // The lanes are a sub-group, and the parts the sub-groups of a warp.
  void Analyse(transforms::PassRunner& passes) {
    transforms::CanonicaliseFlow(kernel_, passes);
    order_.emplace(kernel_);
    shapes_.emplace(*order_, analysis::LockStep{width_, kWarpThreads / width_},
                    [&](Primitive primitive, const llvm::CallInst& call) {
                      const bool tells_units = primitive == Primitive::kLocalMemory ||
                                               primitive == Primitive::kLocalBuffer ||
                                               (primitive == kUnitIndex && ir::LiteralOperand(call) == 0);
                      const bool differs = primitive == kThreadInUnit || primitive == Primitive::kLocalId ||
                                           (tells_units && shares_warp_);
                      return differs ? analysis::Shape{} : analysis::Shape::Uniform();
                    });
  }

  Value* Lower(llvm::IRBuilderBase& builder, Primitive primitive, llvm::CallInst& call) const {
    Value* mask = masks_.lookup_or(call.getParent(), builder.getInt32(UINT32_MAX));
    switch (primitive) {
      case Primitive::kBarrier:
        if (!shares_block_) {
          const bool is_aligned = shapes_->divergence().IsConvergent(call.getParent());
          return builder.CreateIntrinsic(
              is_aligned ? op::nvvm_barrier_cta_sync_aligned_all : op::nvvm_barrier_cta_sync_all,
              {builder.getInt32(0)});
        }
        [[fallthrough]];
      case Primitive::kSubGroupBarrier:
        return builder.CreateIntrinsic(op::nvvm_bar_warp_sync, {mask});
      case Primitive::kShuffle: {
        // The bits of the lane number that stay the caller's own, and the highest lane.
        Value* segments = builder.getInt32((kWarpThreads - width_) << 8 | (kWarpThreads - 1));
        return builder.CreateIntrinsic(op::nvvm_shfl_sync_idx_i32,
                                       {mask, call.getArgOperand(0), call.getArgOperand(1), segments});
      }
      case Primitive::kBallot:
        return OwnBits(builder, builder.CreateIntrinsic(op::nvvm_vote_ballot_sync,
                                                        {mask, builder.CreateIsNotNull(call.getArgOperand(0))}));
      default:
        return nullptr;
    }
  }

  Value* OwnBits(llvm::IRBuilderBase& builder, Value* of_warp) const {
    if (width_ == kWarpThreads) return of_warp;
    Value* first = builder.CreateAnd(builder.CreateIntrinsic(op::nvvm_read_ptx_sreg_laneid, {}), kWarpThreads - width_);
    return builder.CreateAnd(builder.CreateLShr(of_warp, first), (1U << width_) - 1);
  }

  llvm::Function& kernel_;
  const bool shares_block_;
  const bool shares_warp_;
  const unsigned width_;
  std::optional<analysis::BlockOrder> order_;
  std::optional<analysis::ShapeAnalysis> shapes_;
  llvm::DenseMap<const llvm::BasicBlock*, Value*> masks_;
};

}  // namespace

void LowerCooperation(llvm::Function& kernel, const Layout& layout, unsigned sub_group_size,
                      transforms::PassRunner& passes) {
  Lowering(kernel, layout, sub_group_size).Run(passes);
}

}  // namespace heddle::nvptx
