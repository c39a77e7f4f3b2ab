#include "isa_backend/transforms/place_local_variables.h"

#include "isa_backend/ir/primitives.h"
#include "llvm/IR/ReplaceConstant.h"

namespace heddle::transforms {

void PlaceLocalVariables(llvm::Function& function, llvm::ArrayRef<std::pair<llvm::GlobalVariable*, uint64_t>> offsets) {
  for (const auto& [variable, offset] : offsets) {
    llvm::convertUsersOfConstantsToInstructions({variable}, &function);
    llvm::IRBuilder<> builder(&function.getEntryBlock().front());
    llvm::Value* address = ir::CallPrimitive(builder, ir::Primitive::kLocalMemory, offset);
    variable->replaceUsesWithIf(address, [&](const llvm::Use& use) {
      const auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
      return user && user->getFunction() == &function;
    });
  }
}

}  // namespace heddle::transforms
