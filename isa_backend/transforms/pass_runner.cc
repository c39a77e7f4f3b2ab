#include "isa_backend/transforms/pass_runner.h"

#include "isa_backend/analysis/memory_objects.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Passes/PassBuilder.h"

namespace heddle::transforms {

struct PassRunner::State {
  llvm::PassBuilder builder;
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager call_graphs;
  llvm::ModuleAnalysisManager modules;

  explicit State(llvm::TargetMachine* machine) : builder(machine) {}
};

PassRunner::PassRunner(llvm::TargetMachine* machine) : state_(std::make_unique<State>(machine)) {
  auto& [builder, loops, functions, call_graphs, modules] = *state_;
  functions.registerPass([] { return analysis::KernelAliasAnalysis(); });
  functions.registerPass([] {
    llvm::AAManager aliases;
    aliases.registerFunctionAnalysis<analysis::KernelAliasAnalysis>();
    aliases.registerFunctionAnalysis<llvm::BasicAA>();
    return aliases;
  });
  functions.registerPass([] {
    // Kernels have no C library, and a user's function may bear the name of one of its functions.
    llvm::TargetLibraryInfoImpl library{llvm::Triple()};
    library.disableAllFunctions();
    return llvm::TargetLibraryAnalysis(library);
  });
  builder.registerLoopAnalyses(loops);
  builder.registerFunctionAnalyses(functions);
  builder.registerCGSCCAnalyses(call_graphs);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, call_graphs, modules);
}

PassRunner::~PassRunner() = default;

void PassRunner::Run(llvm::Function& function, llvm::StringRef pipeline) {
  llvm::FunctionPassManager passes;
  llvm::cantFail(state_->builder.parsePassPipeline(passes, pipeline));
  passes.run(function, FreshAnalyses());
  state_->functions.clear();
}

void PassRunner::Run(llvm::Module& module, llvm::StringRef pipeline) {
  llvm::ModulePassManager passes;
  llvm::cantFail(state_->builder.parsePassPipeline(passes, pipeline));
  FreshAnalyses();
  passes.run(module, state_->modules);
  state_->modules.clear();
}

llvm::FunctionAnalysisManager& PassRunner::FreshAnalyses() {
  state_->functions.clear();
  return state_->functions;
}

}  // namespace heddle::transforms
