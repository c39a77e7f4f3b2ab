#pragma once

#include <vector>

#include "isa_backend/analysis/access_groups.h"
#include "isa_backend/cpu/vectoriser/vector_builder.h"
#include "llvm/ADT/DenseMap.h"

namespace heddle::cpu {

// Emits the memory accesses of one block. Some lane must be active.
class MemoryWidener {
 public:
  MemoryWidener(VectorBuilder& builder, llvm::BasicBlock& block, llvm::AAResults& aliases, bool small_buffers);

  // For each load, store and atomic operation, in order.
  void Widen(llvm::Instruction& access);

 private:
  void WidenGroup(const analysis::AccessGroup& group);
  void WidenAtUniformAddress(llvm::Instruction& access);
  void StoreAtUniformAddress(llvm::StoreInst& store, unsigned part);

  VectorBuilder& builder_;
  bool small_buffers_;
  std::vector<analysis::AccessGroup> groups_;
  llvm::DenseMap<const llvm::Instruction*, const analysis::AccessGroup*> group_of_;
};

}  // namespace heddle::cpu
