#include "isa_backend/frontend/resource_use.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "isa_backend/frontend/group_scratch.h"
#include "isa_backend/frontend/program_variables.h"
#include "isa_backend/ir/address_space.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/MathExtras.h"

namespace heddle::frontend {
namespace {

// Every builtin that can reveal the grouping has one of these words in its name: get_local_id, get_num_groups,
// async_work_group_copy, intel_sub_group_shuffle and so on.
bool RevealsGroups(llvm::StringRef builtin) {
  return builtin.contains("group") || builtin.contains("local") || builtin.contains("barrier");
}

// A function on the path of the depth-first walk.
struct Frame {
  explicit Frame(llvm::Function& visited) : function(&visited) {
    if (visited.isDeclaration()) {
      use.prints = visited.getName().contains("printf");
      use.observes_groups = RevealsGroups(visited.getName());
      if (NeedsGroupScratch(visited.getName())) use.local_variables.insert(&GroupScratch(*visited.getParent()));
    }
    for (llvm::Instruction& instruction : llvm::instructions(visited)) {
      for (llvm::Value* operand : instruction.operands()) NoteOperand(*operand);
      if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) NoteVariable(*variable);
      use.instructions += instruction.isBinaryOp() || llvm::isa<llvm::CmpInst, llvm::ReturnInst>(instruction);
    }
    use.private_bytes = own_private_bytes;
  }

  void NoteOperand(llvm::Value& operand) {
    if (auto* callee = llvm::dyn_cast<llvm::Function>(&operand)) {
      pending_callees.push_back(callee);
    } else if (llvm::isa<llvm::InlineAsm>(operand)) {
      use.observes_groups = true;
    } else if (auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&operand)) {
      NoteGlobal(*variable);
    } else if (llvm::isa<llvm::ConstantExpr, llvm::ConstantAggregate, llvm::GlobalAlias>(operand)) {
      for (llvm::Value* part : llvm::cast<llvm::Constant>(operand).operands()) NoteOperand(*part);
    }
  }

  void NoteGlobal(llvm::GlobalVariable& variable) {
    if (variable.getAddressSpace() == ir::kLocal) {
      use.local_variables.insert(&variable);
    } else if (OffsetAmongProgramVariables(variable)) {
      use.uses_program_variables = true;
    }
  }

  void NoteVariable(const llvm::AllocaInst& variable) {
    if (!variable.getAllocatedType()->isAggregateType()) return;
    const uint64_t bytes = variable.getDataLayout().getTypeAllocSize(variable.getAllocatedType());
    own_private_bytes = llvm::SaturatingAdd(own_private_bytes, bytes);
  }

  void AddCallee(const ResourceUse& callee) {
    use.local_variables.insert_range(callee.local_variables);
    use.private_bytes = std::max(use.private_bytes, llvm::SaturatingAdd(own_private_bytes, callee.private_bytes));
    use.instructions = llvm::SaturatingAdd(use.instructions, callee.instructions);
    use.prints |= callee.prints;
    use.observes_groups |= callee.observes_groups;
    if (callee.recursive_function) use.recursive_function = callee.recursive_function;
    use.uses_program_variables |= callee.uses_program_variables;
  }

  llvm::Function* function;
  std::vector<llvm::Function*> pending_callees;
  uint64_t own_private_bytes = 0;
  ResourceUse use;
};

}  // namespace

const ResourceUse& ResourceAnalysis::Of(llvm::Function& function) {
  std::vector<Frame> path;
  llvm::SmallPtrSet<const llvm::Function*, 16> entered = {&function};
  if (!finished_.contains(&function)) path.emplace_back(function);
  while (!path.empty()) {
    Frame& frame = path.back();
    if (frame.pending_callees.empty()) {
      finished_[frame.function] = std::move(frame.use);
      path.pop_back();
      continue;
    }
    llvm::Function* callee = frame.pending_callees.back();
    if (const auto known = finished_.find(callee); known != finished_.end()) {
      frame.AddCallee(known->second);
    } else if (entered.insert(callee).second) {
      path.emplace_back(*callee);
      continue;
    } else {
      frame.use.recursive_function = callee;
    }
    frame.pending_callees.pop_back();
  }
  return finished_[&function];
}

}  // namespace heddle::frontend
