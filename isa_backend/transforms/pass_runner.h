#pragma once

#include <memory>

#include "llvm/ADT/StringRef.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Target/TargetMachine.h"

namespace heddle::transforms {

// Runs LLVM's passes and analyses, with the alias analysis for kernels.
class PassRunner {
 public:
  // Without a machine the passes use LLVM's target-neutral costs.
  explicit PassRunner(llvm::TargetMachine* machine = nullptr);
  ~PassRunner();

  // Pipelines are in the syntax of opt's -passes.
  void Run(llvm::Function& function, llvm::StringRef pipeline);
  void Run(llvm::Module& module, llvm::StringRef pipeline);

  // Holds no results from before the call, so the IR may have been changed by hand.
  llvm::FunctionAnalysisManager& FreshAnalyses();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace heddle::transforms
