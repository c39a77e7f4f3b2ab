#include "isa_backend/builtins/merge_sincos.h"

#include <map>
#include <string>

#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"

namespace heddle::builtins {
namespace {

llvm::CallInst* AsCallTo(llvm::User* user, const llvm::Function& callee) {
  auto* call = llvm::dyn_cast<llvm::CallInst>(user);
  return call && call->getCalledFunction() == &callee ? call : nullptr;
}

// `type` is the mangled type of the argument.
void Merge(llvm::CallInst& sine, llvm::CallInst& cosine, llvm::CallInst& first, llvm::StringRef type) {
  llvm::IRBuilder<> builder(&first.getFunction()->getEntryBlock().front());
  llvm::Value* slot = builder.CreateAlloca(first.getType());
  // A vector type is not spelt out twice.
  const std::string symbol = ("_Z6sincos" + type + "P" + (type.starts_with("Dv") ? "S_" : type)).str();
  llvm::FunctionCallee sincos =
      first.getModule()->getOrInsertFunction(symbol, first.getType(), first.getType(), slot->getType());
  if (!llvm::cast<llvm::Function>(sincos.getCallee())->isDeclaration()) return;  // The program has its own.
  builder.SetInsertPoint(&first);
  sine.replaceAllUsesWith(builder.CreateCall(sincos, {first.getArgOperand(0), slot}));
  cosine.replaceAllUsesWith(builder.CreateLoad(first.getType(), slot));
  sine.eraseFromParent();
  cosine.eraseFromParent();
}

void MergeCalls(llvm::Function& sin, const llvm::Function& cos, llvm::StringRef type) {
  std::map<llvm::Function*, llvm::DominatorTree> trees;
  for (llvm::User* user : llvm::make_early_inc_range(sin.users())) {
    llvm::CallInst* sine = AsCallTo(user, sin);
    if (!sine || llvm::isa<llvm::Constant>(sine->getArgOperand(0))) continue;
    for (llvm::User* sibling : sine->getArgOperand(0)->users()) {
      llvm::CallInst* cosine = AsCallTo(sibling, cos);
      if (!cosine) continue;
      const llvm::DominatorTree& tree = trees.try_emplace(sine->getFunction(), *sine->getFunction()).first->second;
      const bool sine_is_first = tree.dominates(sine, cosine);
      if (!sine_is_first && !tree.dominates(cosine, sine)) continue;
      Merge(*sine, *cosine, sine_is_first ? *sine : *cosine, type);
      break;
    }
  }
}

}  // namespace

void MergeSinAndCos(llvm::Module& module) {
  for (llvm::Function& sin : module) {
    llvm::StringRef type = sin.getName();
    if (!type.consume_front("_Z3sin") || !sin.isDeclaration() || sin.arg_size() != 1) continue;
    const llvm::Function* cos = module.getFunction(("_Z3cos" + type).str());
    if (cos && cos->isDeclaration() && cos->getReturnType() == sin.getReturnType()) MergeCalls(sin, *cos, type);
  }
}

}  // namespace heddle::builtins
