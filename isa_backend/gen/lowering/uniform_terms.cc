#include "isa_backend/gen/lowering/uniform_terms.h"

#include <optional>

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

namespace heddle::gen::lowering {
namespace {

namespace match = llvm::PatternMatch;
using llvm::Instruction;
using llvm::Value;

class Regrouper {
 public:
  Regrouper(llvm::Function& kernel, const Grid& grid, const hw::Generation& generation)
      : kernel_(kernel), order_(kernel) {
    const analysis::ShapeAnalysis shapes = AnalyseShapes(order_, grid, generation);
    for (const Instruction& instruction : llvm::instructions(kernel)) {
      if (!instruction.getType()->isVoidTy() && shapes.ShapeOf(&instruction).lanes().IsUniform())
        uniform_.insert(&instruction);
    }
  }

  // An id is often both an `or` and, within an address, a sum.
  void SpellSumsAlike() {
    for (Instruction& instruction : llvm::instructions(kernel_)) {
      if (instruction.getOpcode() != Instruction::Or) continue;
      if (const std::optional<Sum> sum = AsSum(&instruction); sum && !llvm::isa<llvm::Constant>(sum->uniform))
        instruction.replaceAllUsesWith(llvm::IRBuilder<>(&instruction).CreateAdd(sum->uniform, sum->varying));
    }
  }

  // (v + u) << k becomes (v << k) + (u << k) if there are several that differ only in u.
  void ShareShifts() {
    llvm::MapVector<std::pair<Value*, Value*>, llvm::SmallVector<Instruction*, 2>> shifts;
    for (Instruction& shift : llvm::instructions(kernel_)) {
      if (shift.getOpcode() != Instruction::Shl || !llvm::isa<llvm::Constant>(shift.getOperand(1))) continue;
      if (const std::optional<Sum> sum = AsPrivateSum(shift.getOperand(0), shift))
        shifts[{sum->varying, shift.getOperand(1)}].push_back(&shift);
    }
    for (const auto& [key, group] : shifts) {
      for (Instruction* shift : group.size() > 1 ? llvm::ArrayRef(group) : llvm::ArrayRef<Instruction*>()) {
        llvm::IRBuilder<> builder(shift);
        const Sum sum = *AsSum(shift->getOperand(0));
        Value* uniform = builder.CreateShl(sum.uniform, key.second);
        uniform_.insert(uniform);
        shift->replaceAllUsesWith(builder.CreateAdd(builder.CreateShl(sum.varying, key.second), uniform));
      }
    }
  }

  // (v + u) + w becomes v + (u + w).
  void MergeUniformTerms() {
    for (Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(kernel_))) {
      const std::optional<Sum> outer = instruction.use_empty() ? std::nullopt : AsSum(&instruction);
      const std::optional<Sum> inner = outer ? AsPrivateSum(outer->varying, instruction) : std::nullopt;
      if (!inner) continue;
      llvm::IRBuilder<> builder(&instruction);
      Value* uniform = builder.CreateAdd(inner->uniform, outer->uniform);
      uniform_.insert(uniform);
      instruction.replaceAllUsesWith(builder.CreateAdd(inner->varying, uniform));
    }
  }

 private:
  struct Sum {
    Value* varying;
    Value* uniform;
  };

  bool IsUniform(const Value* value) const { return llvm::isa<llvm::Constant>(value) || uniform_.contains(value); }

  std::optional<Sum> AsSum(Value* value) const {
    Value* a = nullptr;
    Value* b = nullptr;
    if (!value->getType()->isIntegerTy(32) ||
        !match::match(value, match::m_AddLike(match::m_Value(a), match::m_Value(b))) || IsUniform(a) == IsUniform(b)) {
      return std::nullopt;
    }
    return IsUniform(a) ? Sum{b, a} : Sum{a, b};
  }

  // One that is computed only for `user`, and as often.
  std::optional<Sum> AsPrivateSum(Value* value, const Instruction& user) const {
    const auto* sum = llvm::dyn_cast<Instruction>(value);
    const llvm::LoopInfo& loops = order_.loops();
    if (!sum || !sum->hasOneUse() || loops.getLoopFor(sum->getParent()) != loops.getLoopFor(user.getParent()))
      return std::nullopt;
    return AsSum(value);
  }

  llvm::Function& kernel_;
  const analysis::BlockOrder order_;
  llvm::DenseSet<const Value*> uniform_;  // The replaced instructions are left to be removed later, so none dangles.
};

}  // namespace

void GatherUniformTerms(llvm::Function& kernel, const Grid& grid, const hw::Generation& generation,
                        transforms::PassRunner& passes) {
  Regrouper regrouper(kernel, grid, generation);
  regrouper.ShareShifts();
  regrouper.MergeUniformTerms();
  regrouper.SpellSumsAlike();
  passes.Run(kernel, "early-cse,lcssa");
}

}  // namespace heddle::gen::lowering
