#include "isa_backend/transforms/place_variables.h"

#include "isa_backend/frontend/program_variables.h"
#include "isa_backend/ir/address_space.h"
#include "isa_backend/ir/primitives.h"
#include "llvm/IR/ReplaceConstant.h"

namespace heddle::transforms {
namespace {

using ir::Primitive;

void Replace(llvm::Function& function, llvm::GlobalVariable& variable,
             llvm::function_ref<llvm::Value*(llvm::IRBuilderBase&)> compute_address) {
  llvm::convertUsersOfConstantsToInstructions({&variable}, &function);
  llvm::IRBuilder<> builder(&function.getEntryBlock().front());
  variable.replaceUsesWithIf(compute_address(builder), [&](const llvm::Use& use) {
    const auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
    return user && user->getFunction() == &function;
  });
}

}  // namespace

void PlaceLocalVariables(llvm::Function& function, llvm::ArrayRef<std::pair<llvm::GlobalVariable*, uint64_t>> offsets) {
  for (const auto& [variable, offset] : offsets) {
    Replace(function, *variable,
            [&](llvm::IRBuilderBase& builder) { return ir::CallPrimitive(builder, Primitive::kLocalMemory, offset); });
  }
}

void PlaceProgramVariables(llvm::Function& function, unsigned argument) {
  for (llvm::GlobalVariable& variable : function.getParent()->globals()) {
    const std::optional<uint64_t> offset = frontend::OffsetAmongProgramVariables(variable);
    if (!offset) continue;
    const Primitive block =
        variable.getAddressSpace() == ir::kConstant ? Primitive::kConstantBuffer : Primitive::kGlobalBuffer;
    Replace(function, variable, [&](llvm::IRBuilderBase& builder) {
      return builder.CreateInBoundsPtrAdd(ir::CallPrimitive(builder, block, argument), builder.getInt64(*offset));
    });
  }
}

}  // namespace heddle::transforms
