#include "isa_backend/frontend/program_variables.h"

#include "absl/strings/str_format.h"
#include "isa_backend/abi/implicit_arguments.h"
#include "isa_backend/abi/limits.h"
#include "isa_backend/ir/address_space.h"
#include "isa_backend/ir/initial_value.h"
#include "isa_backend/ir/pointer_width.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "platform/base/status_macros.h"

namespace heddle::frontend {
namespace {

using llvm::GlobalVariable;

constexpr char kOffsetMetadata[] = "heddle.offset";

bool IsData(const GlobalVariable& variable) {
  return variable.hasInitializer() && !variable.getName().starts_with("llvm.") &&
         llvm::is_contained({ir::kGlobal, ir::kConstant}, variable.getAddressSpace());
}

bool IsWritable(const GlobalVariable& variable) {
  return IsData(variable) && !variable.isConstant() && variable.getAddressSpace() == ir::kGlobal;
}

bool IsOnlyReadThrough(const llvm::Value& pointer) {
  return llvm::all_of(pointer.users(), [](const llvm::User* user) {
    return llvm::isa<llvm::LoadInst, llvm::MemCpyInst>(user) ||
           (llvm::isa<llvm::GEPOperator, llvm::AddrSpaceCastOperator>(user) && IsOnlyReadThrough(*user));
  });
}

// Adds the variables that are linked to `members` by addresses in initial values, either way.
void AddRelatives(llvm::SetVector<GlobalVariable*>& members) {
  llvm::SetVector<llvm::Constant*> parts;
  llvm::SetVector<llvm::Constant*> holders;
  const auto visit = [&](llvm::Value* value, llvm::SetVector<llvm::Constant*>& expressions) {
    if (auto* variable = llvm::dyn_cast<GlobalVariable>(value)) {
      if (IsData(*variable)) members.insert(variable);
    } else if (llvm::isa<llvm::ConstantExpr, llvm::ConstantAggregate>(value)) {
      expressions.insert(llvm::cast<llvm::Constant>(value));
    }
  };
  for (size_t member = 0, part = 0, holder = 0; member < members.size(); ++member) {
    parts.insert(members[member]);
    holders.insert(members[member]);
    for (; part < parts.size(); ++part) {
      for (llvm::Value* operand : parts[part]->operands()) visit(operand, parts);
    }
    for (; holder < holders.size(); ++holder) {
      for (llvm::User* user : holders[holder]->users()) visit(user, holders);
    }
  }
}

llvm::SetVector<GlobalVariable*> FindMembers(llvm::Module& module) {
  const bool keeps_addresses = llvm::any_of(module.globals(), [](const GlobalVariable& variable) {
    return IsWritable(variable) && ir::HoldsPointers(variable.getValueType());
  });
  llvm::SetVector<GlobalVariable*> members;
  for (GlobalVariable& variable : module.globals()) {
    if (!IsData(variable)) continue;
    // Only the block has a way to hold narrow addresses.
    const bool holds_narrow_addresses = ir::PointerBits(module) == 32 && variable.getInitializer()->needsRelocation();
    if (IsWritable(variable) || holds_narrow_addresses || (keeps_addresses && !IsOnlyReadThrough(variable))) {
      members.insert(&variable);
    }
  }
  AddRelatives(members);
  return members;
}

absl::Status Place(GlobalVariable& variable, ProgramVariables& block) {
  const llvm::DataLayout& layout = variable.getDataLayout();
  const llvm::Align alignment = layout.getPreferredAlign(&variable);
  if (alignment > kProgramVariablesAlignment) {
    return absl::FailedPreconditionError(absl::StrFormat("'%s' is aligned to %d bytes, but the limit is %d",
                                                         variable.getName().str(), alignment.value(),
                                                         kProgramVariablesAlignment));
  }
  const uint64_t offset = llvm::alignTo(block.bytes, alignment);
  block.bytes = llvm::SaturatingAdd<uint64_t>(offset, layout.getTypeAllocSize(variable.getValueType()));
  if (block.bytes > kMaxProgramVariableBytes) {
    return absl::FailedPreconditionError(
        absl::StrFormat("with '%s' the program-scope variables take %d bytes, but the limit is %d",
                        variable.getName().str(), block.bytes, kMaxProgramVariableBytes));
  }
  llvm::LLVMContext& context = variable.getContext();
  llvm::Constant* number = llvm::ConstantInt::get(llvm::Type::getInt64Ty(context), offset);
  variable.setMetadata(kOffsetMetadata, llvm::MDNode::get(context, llvm::ConstantAsMetadata::get(number)));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<ProgramVariables> LayOutProgramVariables(llvm::Module& module) {
  for (GlobalVariable& variable : module.globals()) variable.setMetadata(kOffsetMetadata, nullptr);
  llvm::SmallVector<GlobalVariable*, 0> members = FindMembers(module).takeVector();
  // Zeros at the end are not stored.
  std::ranges::partition(members, [](GlobalVariable* v) { return !v->getInitializer()->isNullValue(); });

  ProgramVariables block;
  for (GlobalVariable* variable : members) RETURN_IF_ERROR(Place(*variable, block));
  const auto relocate = [&](const GlobalVariable& target, uint64_t pointer_offset) -> absl::StatusOr<uint64_t> {
    const std::optional<uint64_t> offset = OffsetAmongProgramVariables(target);
    if (!offset) return absl::FailedPreconditionError("undefined variable '" + target.getName().str() + "'");
    if (ir::PointerBits(module) == 32) return ir::kNarrowVariables + *offset;
    block.pointers.push_back(pointer_offset);
    return *offset;
  };
  for (const GlobalVariable* variable : members) {
    RETURN_IF_ERROR(ir::WriteInitialValue(*variable, OffsetAmongProgramVariables(*variable).value_or(0),
                                          block.initial_bytes, relocate));
  }
  return block;
}

std::optional<uint64_t> OffsetAmongProgramVariables(const GlobalVariable& variable) {
  const llvm::MDNode* node = variable.getMetadata(kOffsetMetadata);
  if (!node) return std::nullopt;
  return llvm::mdconst::extract<llvm::ConstantInt>(node->getOperand(0))->getZExtValue();
}

}  // namespace heddle::frontend
