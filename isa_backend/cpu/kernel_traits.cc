#include "isa_backend/cpu/kernel_traits.h"

#include "isa_backend/ir/primitives.h"
#include "llvm/IR/InstIterator.h"

namespace heddle::cpu {

KernelTraits FindTraits(const llvm::Function& kernel) {
  using enum ir::Primitive;
  KernelTraits traits;
  for (const llvm::Instruction& instruction : llvm::instructions(kernel)) {
    const auto primitive = ir::CalledPrimitive(instruction);
    if (!primitive) continue;
    traits.reads_group_ids |= llvm::is_contained({kLocalId, kGroupId}, *primitive);
    traits.uses_local_variables |= primitive == kLocalMemory;
    traits.uses_local_arguments |= primitive == kLocalBuffer;
    traits.uses_barriers |= primitive == kBarrier;
    traits.uses_sub_groups |=
        llvm::is_contained({kSubGroupId, kSubGroupLocalId, kShuffle, kBallot, kSubGroupBarrier}, *primitive);
  }
  return traits;
}

}  // namespace heddle::cpu
