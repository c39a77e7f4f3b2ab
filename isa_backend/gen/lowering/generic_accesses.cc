#include "isa_backend/gen/lowering/generic_accesses.h"

#include <vector>

#include "isa_backend/gen/lowering/native.h"
#include "isa_backend/gen/lowering/rewrite.h"
#include "isa_backend/ir/address_space.h"
#include "llvm/IR/InstIterator.h"

namespace heddle::gen::lowering {
namespace {

using llvm::Instruction;
using llvm::Value;

// Runs a copy of `access` in place of it where the pointer has the tag of `space`.
void SplitOff(Instruction& access, unsigned space, uint32_t tag) {
  llvm::IRBuilder<> builder(&access);
  Value* pointer = *PointerOf(access);
  Value* high = builder.CreateLShr(builder.CreatePtrToInt(pointer, builder.getInt64Ty()), 32);
  AddAlternative(builder, access, builder.CreateICmpEQ(high, builder.getInt64(tag)), [&] {
    Instruction* copy = access.clone();
    PointerOf(*copy)->set(builder.CreateAddrSpaceCast(pointer, builder.getPtrTy(space)));
    return builder.Insert(copy);
  });
}

}  // namespace

void DispatchGenericAccesses(llvm::Function& kernel) {
  std::vector<Instruction*> accesses;
  for (Instruction& instruction : llvm::instructions(kernel)) {
    const llvm::Use* pointer = PointerOf(instruction);
    if (pointer && pointer->get()->getType()->getPointerAddressSpace() == ir::kGeneric)
      accesses.push_back(&instruction);
  }
  for (Instruction* access : llvm::reverse(accesses)) {
    SplitOff(*access, ir::kLocal, kLocalPointerTag);
    SplitOff(*access, ir::kPrivate, kPrivatePointerTag);
  }
}

}  // namespace heddle::gen::lowering
