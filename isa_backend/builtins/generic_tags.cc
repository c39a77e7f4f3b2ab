#include "isa_backend/builtins/generic_tags.h"

#include <vector>

#include "isa_backend/ir/address_space.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ReplaceConstant.h"

namespace heddle::builtins {
namespace {

// Above any address, and below the bits that a GPU's own generic pointers use.
constexpr uint64_t kLocalTag = uint64_t{1} << 57;
constexpr uint64_t kPrivateTag = uint64_t{1} << 58;

uint64_t TagFor(const llvm::Type* pointer) {
  const unsigned space = pointer->getPointerAddressSpace();
  return space == ir::kLocal ? kLocalTag : space == ir::kPrivate ? kPrivateTag : 0;
}

bool IsGeneric(const llvm::Value* value) {
  return value->getType()->isPointerTy() && value->getType()->getPointerAddressSpace() == ir::kGeneric;
}

llvm::Value* TagOf(llvm::IRBuilderBase& builder, llvm::Value* pointer) {
  return builder.CreateAnd(builder.CreatePtrToInt(pointer, builder.getInt64Ty()), kLocalTag | kPrivateTag);
}

llvm::Value* WithoutTag(llvm::IRBuilderBase& builder, llvm::Value* pointer) {
  return builder.CreatePtrAdd(pointer, builder.CreateNeg(TagOf(builder, pointer)));
}

// Whether the user needs the address itself, and does not just pass the pointer on.
bool NeedsAddress(const llvm::Use& use) {
  const llvm::User* user = use.getUser();
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(user)) {
    return call->getCalledFunction() && call->getCalledFunction()->isDeclaration();
  }
  if (llvm::isa<llvm::StoreInst>(user)) return use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex();
  return llvm::isa<llvm::LoadInst, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst, llvm::AddrSpaceCastInst>(user);
}

// What `instruction` becomes, if it makes a tag or asks about one.
llvm::Value* Replacement(llvm::IRBuilderBase& builder, llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call && call->getCalledFunction() && IsAddressSpaceQuery(*call->getCalledFunction())) {
    llvm::Value* pointer = call->getArgOperand(0);
    llvm::Value* matches = builder.CreateICmpEQ(TagOf(builder, pointer), builder.getInt64(TagFor(call->getType())));
    return builder.CreateSelect(matches, builder.CreateAddrSpaceCast(WithoutTag(builder, pointer), call->getType()),
                                llvm::Constant::getNullValue(call->getType()));
  }
  if (!llvm::isa<llvm::AddrSpaceCastInst>(instruction) || !IsGeneric(&instruction)) return nullptr;
  llvm::Value* named = instruction.getOperand(0);
  llvm::Value* tag = builder.CreateSelect(builder.CreateIsNull(named), builder.getInt64(0),
                                          builder.getInt64(TagFor(named->getType())));
  return builder.CreatePtrAdd(builder.CreateAddrSpaceCast(named, instruction.getType()), tag);
}

void TagPointers(llvm::Function& function) {
  const std::vector<llvm::Instruction*> originals(llvm::pointer_iterator(llvm::inst_begin(function)),
                                                  llvm::pointer_iterator(llvm::inst_end(function)));
  for (llvm::Instruction* instruction : originals) {
    llvm::IRBuilder<> builder(instruction);
    if (llvm::Value* replacement = Replacement(builder, *instruction)) {
      instruction->replaceAllUsesWith(replacement);
      instruction->eraseFromParent();
      continue;
    }
    for (llvm::Use& operand : instruction->operands()) {
      if (IsGeneric(operand) && NeedsAddress(operand)) operand.set(WithoutTag(builder, operand));
    }
  }
}

}  // namespace

bool IsAddressSpaceQuery(const llvm::Function& function) {
  return llvm::is_contained({"__to_global", "__to_local", "__to_private"}, function.getName()) &&
         function.arg_size() == 1 && IsGeneric(function.getArg(0)) && function.getReturnType()->isPointerTy();
}

void LowerAddressSpaceQueries(llvm::Module& module) {
  if (llvm::none_of(module, IsAddressSpaceQuery)) return;
  // The cast of a local variable is a constant expression until then.
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (variable.getAddressSpace() == ir::kLocal) llvm::convertUsersOfConstantsToInstructions({&variable});
  }
  for (llvm::Function& function : module) TagPointers(function);
}

}  // namespace heddle::builtins
