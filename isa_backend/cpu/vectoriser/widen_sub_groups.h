// The primitives by which lanes talk to each other. Each part is one sub-group.
#pragma once

#include "isa_backend/cpu/vectoriser/vector_builder.h"
#include "llvm/Analysis/AliasAnalysis.h"

namespace heddle::cpu {

class SubGroupWidener {
 public:
  SubGroupWidener(VectorBuilder& builder, llvm::AAResults& aliases, bool small_buffers)
      : builder_(builder), aliases_(aliases), small_buffers_(small_buffers) {}

  void WidenShuffle(llvm::CallInst& call);
  void WidenBallot(llvm::CallInst& call);

 private:
  bool TryToReload(llvm::CallInst& shuffle);
  bool IsNeverWritten(llvm::LoadInst& load);

  VectorBuilder& builder_;
  llvm::AAResults& aliases_;
  bool small_buffers_;
  llvm::DenseMap<const llvm::Value*, bool> never_written_;  // By object.
};

}  // namespace heddle::cpu
