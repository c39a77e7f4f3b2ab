// Which buffer or variable a pointer points into, and the alias analysis that follows from that.
#pragma once

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/IR/PassManager.h"

namespace heddle::analysis {

// The one object that `pointer` points into on every path, or null.
llvm::Value* UniqueObject(llvm::Value* pointer);

// Records that no two of the kernel's buffer arguments overlap.
void MarkBuffersDisjoint(llvm::Function& kernel);

// Tells LLVM that address spaces and objects do not overlap, and that constant memory does not change.
class KernelAliasAnalysis : public llvm::AnalysisInfoMixin<KernelAliasAnalysis> {
 public:
  class Result : public llvm::AAResultBase {
   public:
    explicit Result(bool disjoint_buffers) : disjoint_buffers_(disjoint_buffers) {}

    llvm::AliasResult alias(const llvm::MemoryLocation& a, const llvm::MemoryLocation& b, llvm::AAQueryInfo& query,
                            const llvm::Instruction* context) const;
    static llvm::ModRefInfo getModRefInfoMask(const llvm::MemoryLocation& location, llvm::AAQueryInfo& query,
                                              bool ignore_locals);
    static bool invalidate(llvm::Function&, const llvm::PreservedAnalyses&,
                           llvm::FunctionAnalysisManager::Invalidator&) {
      return false;
    }

   private:
    bool disjoint_buffers_;
  };

  static Result run(llvm::Function& kernel, llvm::FunctionAnalysisManager& analyses);

  static inline llvm::AnalysisKey Key;
};

}  // namespace heddle::analysis
