#pragma once

#include "isa_backend/analysis/block_order.h"
#include "isa_backend/analysis/divergence.h"
#include "isa_backend/analysis/shape.h"
#include "isa_backend/ir/primitives.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace heddle::analysis {

// The shape of every value in a function, and the divergence that follows from them. The function must be in the form
// that transforms::CanonicaliseFlow gives it.
class ShapeAnalysis {
 public:
  // Gives the shape of a call to a primitive whose result does not depend on other work-items. This is where a back
  // end says how it lays work-items out. A vector is taken to be one sub-group.
  using Seed = llvm::function_ref<Shape(ir::Primitive, const llvm::CallInst&)>;

  ShapeAnalysis(const BlockOrder& order, const LockStep& lock_step, Seed seed);

  Shape ShapeOf(const llvm::Value* value) const;
  const Divergence& divergence() const { return divergence_; }
  const LockStep& lock_step() const { return lock_step_; }

 private:
  bool Refine(const llvm::BasicBlock& block, Seed seed);
  Shape Derive(const llvm::Instruction& instruction, Seed seed) const;
  Shape DerivePhi(const llvm::PHINode& phi) const;

  LockStep lock_step_;
  Divergence divergence_;
  llvm::DenseMap<const llvm::Value*, Shape> shapes_;
};

}  // namespace heddle::analysis
