#include "isa_backend/transforms/widen_pointers.h"

#include <string>
#include <vector>

#include "isa_backend/frontend/program_variables.h"
#include "isa_backend/ir/address_space.h"
#include "isa_backend/ir/initial_value.h"
#include "isa_backend/ir/pointer_width.h"
#include "isa_backend/ir/primitives.h"
#include "isa_backend/transforms/inline_calls.h"
#include "isa_backend/transforms/pass_runner.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/NoFolder.h"
#include "llvm/IR/ReplaceConstant.h"
#include "platform/base/status_macros.h"

namespace heddle::transforms {
namespace {

using ir::Primitive;
using llvm::Value;

// More than a group's local memory, or a thread's private memory.
constexpr uint64_t kWindowBytes = uint64_t{1} << 27;

// Memory whose narrow pointers are offsets from `start`.
struct Window {
  unsigned space;
  Primitive base;
  unsigned operand;
  uint32_t start;
  uint64_t bytes;

  bool MayHold(unsigned pointer_space) const {
    return pointer_space == space || pointer_space == ir::kGeneric ||
           (pointer_space == ir::kConstant && space == ir::kGlobal);
  }
};

llvm::Type* AsBytes(llvm::Type* type, const llvm::DataLayout& layout) {
  return llvm::ArrayType::get(llvm::Type::getInt8Ty(type->getContext()), layout.getTypeAllocSize(type));
}

// Takes pointers out of the types that memory has, while the module still has the layout that fixes their sizes.
class Widener {
 public:
  Widener(llvm::Function& kernel, std::vector<Window> windows)
      : kernel_(kernel), layout_(kernel.getDataLayout()), windows_(std::move(windows)), b_(kernel.getContext()) {}

  void Run() {
    for (llvm::Argument& parameter : kernel_.args()) {
      llvm::Type* type = parameter.getParamByValType();
      if (!type || !ir::HoldsPointers(type)) continue;
      parameter.addAttr(llvm::Attribute::getWithByValType(kernel_.getContext(), AsBytes(type, layout_)));
    }
    for (llvm::Instruction* instruction : llvm::to_vector(llvm::make_pointer_range(llvm::instructions(kernel_)))) {
      b_.SetInsertPoint(instruction);
      if (Value* replacement = Rewrite(*instruction)) {
        instruction->replaceAllUsesWith(replacement);
        instruction->eraseFromParent();
      }
    }
  }

 private:
  // Null if the instruction stays.
  Value* Rewrite(llvm::Instruction& instruction) {
    llvm::Type* type = instruction.getType();
    if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
      if (ir::HoldsPointers(variable->getAllocatedType()))
        variable->setAllocatedType(AsBytes(variable->getAllocatedType(), layout_));
    } else if (auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
      if (!ir::HoldsPointers(address->getSourceElementType())) return nullptr;
      Value* offset = llvm::emitGEPOffset(&b_, layout_, address);
      return b_.CreatePtrAdd(address->getPointerOperand(), offset, "", address->getNoWrapFlags());
    } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
      if (store->getValueOperand()->getType()->isPointerTy()) store->setOperand(0, Narrow(store->getValueOperand()));
    } else if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction); load && type->isPointerTy()) {
      return Widen(
          b_.CreateAlignedLoad(b_.getInt32Ty(), load->getPointerOperand(), load->getAlign(), load->isVolatile()), type);
    } else if (llvm::isa<llvm::PtrToIntInst>(instruction)) {
      return b_.CreateZExtOrTrunc(Narrow(instruction.getOperand(0)), type);
    } else if (llvm::isa<llvm::IntToPtrInst>(instruction)) {
      return Widen(b_.CreateZExtOrTrunc(instruction.getOperand(0), b_.getInt32Ty()), type);
    }
    return nullptr;
  }

  Value* BaseOf(const Window& window) {
    return b_.CreatePtrToInt(ir::CallPrimitive(b_, window.base, window.operand), b_.getInt64Ty());
  }

  Value* Narrow(Value* pointer) {
    const unsigned space = pointer->getType()->getPointerAddressSpace();
    // The cast drops the tags of builtins/generic_tags.h.
    if (space == ir::kGeneric) pointer = b_.CreateAddrSpaceCast(pointer, b_.getPtrTy(ir::kGlobal));
    Value* address = b_.CreatePtrToInt(pointer, b_.getInt64Ty());
    Value* narrow = address;
    for (const Window& window : windows_) {
      if (!window.MayHold(space)) continue;
      Value* offset = b_.CreateSub(address, BaseOf(window));
      narrow = b_.CreateSelect(b_.CreateICmpULE(offset, b_.getInt64(window.bytes)),
                               b_.CreateAdd(offset, b_.getInt64(window.start)), narrow);
    }
    return b_.CreateTrunc(narrow, b_.getInt32Ty());
  }

  Value* Widen(Value* narrow, llvm::Type* type) {
    Value* pointer = b_.CreateIntToPtr(b_.CreateZExt(narrow, b_.getInt64Ty()), type);
    for (const Window& window : windows_) {
      if (!window.MayHold(type->getPointerAddressSpace())) continue;
      Value* offset = b_.CreateZExt(b_.CreateSub(narrow, b_.getInt32(window.start)), b_.getInt64Ty());
      Value* inside = b_.CreateIntToPtr(b_.CreateAdd(BaseOf(window), offset), b_.getPtrTy(window.space));
      pointer = b_.CreateSelect(b_.CreateICmpULE(offset, b_.getInt64(window.bytes)),
                                b_.CreateAddrSpaceCast(inside, type), pointer);
    }
    return pointer;
  }

  llvm::Function& kernel_;
  const llvm::DataLayout& layout_;
  std::vector<Window> windows_;
  llvm::IRBuilder<llvm::NoFolder> b_;
};

std::vector<Window> WindowsOf(const llvm::Function& kernel, const KernelAbi& abi) {
  std::vector<Window> windows = {{ir::kLocal, Primitive::kLocalMemory, 0, ir::kNarrowLocal, kWindowBytes},
                                 {ir::kPrivate, Primitive::kPrivateMemory, 0, ir::kNarrowPrivate, kWindowBytes}};
  if (!abi.uses_program_variables) return windows;
  uint64_t bytes = 0;
  for (const llvm::GlobalVariable& variable : kernel.getParent()->globals()) {
    if (const std::optional<uint64_t> offset = frontend::OffsetAmongProgramVariables(variable))
      bytes = std::max(bytes, *offset + kernel.getDataLayout().getTypeAllocSize(variable.getValueType()));
  }
  windows.push_back(
      {ir::kGlobal, Primitive::kGlobalBuffer, static_cast<unsigned>(kernel.arg_size()), ir::kNarrowVariables, bytes});
  return windows;
}

// Only those in the program's block hold addresses, and the runtime initialises that.
absl::Status RetypeAsBytes(llvm::GlobalVariable& variable) {
  const llvm::DataLayout& layout = variable.getDataLayout();
  variable.setAlignment(layout.getValueOrABITypeAlignment(variable.getAlign(), variable.getValueType()));
  if (!variable.isConstant() || frontend::OffsetAmongProgramVariables(variable)) {
    variable.replaceInitializer(llvm::UndefValue::get(AsBytes(variable.getValueType(), layout)));
    variable.setConstant(false);
    return absl::OkStatus();
  }
  std::string bytes(layout.getTypeAllocSize(variable.getValueType()), '\0');
  RETURN_IF_ERROR(ir::WriteInitialValue(variable, 0, bytes, nullptr));
  variable.replaceInitializer(llvm::ConstantDataArray::getString(variable.getContext(), bytes, /*AddNull=*/false));
  return absl::OkStatus();
}

bool HoldsAddresses(const llvm::GlobalVariable& variable) {
  return variable.hasInitializer() && !variable.getName().starts_with("llvm.") &&
         (ir::HoldsPointers(variable.getValueType()) || variable.getInitializer()->needsRelocation());
}

}  // namespace

absl::Status WidenPointers(llvm::Module& module, const KernelAbi& abi) {
  if (ir::PointerBits(module) == 64) return absl::OkStatus();
  // Afterwards few pointers are in memory, where they would lose sight of their objects.
  llvm::Function& kernel = *module.getFunction(abi.name);
  PassRunner passes;
  passes.Run(module, "function(sroa)");
  RETURN_IF_ERROR(InlineCalls(kernel));
  passes.Run(kernel, "sroa");
  for (llvm::Function& function : module) {
    if (&function != &kernel) function.deleteBody();
  }

  for (llvm::GlobalVariable& variable : module.globals()) llvm::convertUsersOfConstantsToInstructions({&variable});
  Widener(kernel, WindowsOf(kernel, abi)).Run();
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (HoldsAddresses(variable)) RETURN_IF_ERROR(RetypeAsBytes(variable));
  }
  ir::SetPointerBits(module, 64);
  return absl::OkStatus();
}

}  // namespace heddle::transforms
