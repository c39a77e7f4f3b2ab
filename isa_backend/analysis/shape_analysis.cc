// Starts from the best case and sweeps the function, weakening shapes, until nothing changes.
#include "isa_backend/analysis/shape_analysis.h"

#include "isa_backend/analysis/stride_rules.h"
#include "llvm/IR/Instructions.h"

namespace heddle::analysis {
namespace {

Shape Meet(const Shape& a, const Shape& b) { return {Meet(a.lanes(), b.lanes()), Meet(a.parts(), b.parts())}; }

Stride UniformIf(bool condition) { return condition ? Stride::Exact(0) : Stride{}; }

}  // namespace

ShapeAnalysis::ShapeAnalysis(const BlockOrder& order, const LockStep& lock_step, Seed seed)
    : lock_step_(lock_step), divergence_(order) {
  for (bool changed = true; changed;) {
    changed = false;
    for (const BlockOrder::Node& node : order) {
      if (node.block) changed |= Refine(*node.block, seed);
    }
  }
}

Shape ShapeAnalysis::ShapeOf(const llvm::Value* value) const {
  if (llvm::isa<llvm::Instruction>(value)) return shapes_.at(value);
  const auto* literal = llvm::dyn_cast<llvm::ConstantInt>(value);
  return Shape::Uniform(literal ? std::min(literal->getValue().countr_zero(), Stride::kAllBits) : 0);
}

bool ShapeAnalysis::Refine(const llvm::BasicBlock& block, Seed seed) {
  bool changed = false;
  for (const llvm::Instruction& instruction : block) {
    if (instruction.getType()->isVoidTy()) continue;
    Shape shape = Derive(instruction, seed);
    for (const Axis axis : {kLanes, kParts}) {
      if (lock_step_[axis] == 1) shape.strides[axis] = Stride::Exact(0, shape.strides[axis].aligned_bits);
    }
    const auto [entry, is_new] = shapes_.try_emplace(&instruction, shape);
    shape = Meet(entry->second, shape);
    changed |= is_new || shape != entry->second;
    entry->second = shape;
  }
  const auto* branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
  if (branch && branch->isConditional() && !ShapeOf(branch->getCondition()).IsUniform()) {
    changed |= divergence_.AddDivergentBranch(&block);
  }
  return changed;
}

Shape ShapeAnalysis::Derive(const llvm::Instruction& instruction, Seed seed) const {
  if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) return DerivePhi(*phi);
  if (llvm::isa<llvm::AllocaInst>(instruction) || instruction.isAtomic() || instruction.isVolatile()) return {};
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction); call && call->isInlineAsm()) return {};

  llvm::SmallVector<Shape, 4> operands;
  for (const llvm::Value* operand : instruction.operands()) operands.push_back(ShapeOf(operand));
  if (const auto primitive = ir::CalledPrimitive(instruction)) {
    if (primitive == ir::Primitive::kBallot) return {Stride::Exact(0), Stride{}};
    if (primitive != ir::Primitive::kShuffle) return seed(*primitive, llvm::cast<llvm::CallInst>(instruction));
    return {UniformIf(operands[0].lanes().IsUniform() || operands[1].lanes().IsUniform()),
            UniformIf(operands[0].parts().IsUniform() && operands[1].parts().IsUniform())};
  }
  if (instruction.mayReadOrWriteMemory()) {
    const auto along = [&](Axis axis) {
      return UniformIf(llvm::all_of(operands, [&](const Shape& shape) { return shape.strides[axis].IsUniform(); }));
    };
    return {along(kLanes), along(kParts)};
  }
  return {DeriveStride(instruction, operands, kLanes, lock_step_),
          DeriveStride(instruction, operands, kParts, lock_step_)};
}

Shape ShapeAnalysis::DerivePhi(const llvm::PHINode& phi) const {
  if (divergence_.IsJoin(phi.getParent())) return {};
  std::optional<Shape> shape;
  for (const llvm::Value* incoming : phi.incoming_values()) {
    const bool not_reached_yet = llvm::isa<llvm::Instruction>(incoming) && !shapes_.contains(incoming);
    if (not_reached_yet || llvm::isa<llvm::UndefValue>(incoming)) continue;
    shape = shape ? Meet(*shape, ShapeOf(incoming)) : ShapeOf(incoming);
  }
  return shape.value_or(Shape::Uniform());
}

}  // namespace heddle::analysis
