#include "isa_backend/cpu/dissolve_groups.h"

#include "isa_backend/cpu/kernel_traits.h"
#include "isa_backend/cpu/rewrite_ids.h"
#include "isa_backend/ir/primitives.h"
#include "llvm/IR/InstIterator.h"

namespace heddle::cpu {
namespace {

using ir::Primitive;
using llvm::Value;

// Each lane needs a copy, and together they should stay in the second-level cache.
constexpr uint64_t kMaxLocalBytesMadePrivate = 16 << 10;

bool CanDissolve(const transforms::KernelRequest& request, const KernelTraits& traits) {
  if (!traits.Cooperates()) return traits.reads_group_ids;
  return Volume(*request.assumptions.local_size) == 1 && !traits.uses_local_arguments && !traits.uses_sub_groups &&
         request.abi.local_bytes <= kMaxLocalBytesMadePrivate;
}

void RemoveBarriers(llvm::Function& kernel) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(kernel))) {
    if (ir::CalledPrimitive(instruction) == Primitive::kBarrier) instruction.eraseFromParent();
  }
}

}  // namespace

bool DissolveSmallGroups(llvm::Function& kernel, const transforms::KernelRequest& request) {
  const auto& local_size = request.assumptions.local_size;
  if (!local_size || (*local_size)[0] % (request.target.vector_bits / 32) == 0 ||
      !CanDissolve(request, FindTraits(kernel)))
    return false;

  RemoveBarriers(kernel);
  llvm::IRBuilder<> entry(&kernel.getEntryBlock().front());
  llvm::AllocaInst* variables = entry.CreateAlloca(llvm::ArrayType::get(entry.getInt8Ty(), request.abi.local_bytes));
  variables->setAlignment(llvm::Align(kMaxTypeAlignment));
  ir::ReplacePrimitives(kernel, [&](llvm::IRBuilderBase& builder, Primitive primitive, llvm::CallInst& call) -> Value* {
    if (primitive == Primitive::kLocalMemory) {
      return builder.CreateAddrSpaceCast(builder.CreateInBoundsPtrAdd(variables, call.getArgOperand(0)),
                                         call.getType());
    }
    if (primitive != Primitive::kLocalId && primitive != Primitive::kGroupId) return nullptr;
    Value* id = IdInGrid(builder, ir::LiteralOperand(call));
    Value* size = builder.getInt64((*local_size)[ir::LiteralOperand(call)]);
    return primitive == Primitive::kLocalId ? builder.CreateURem(id, size) : builder.CreateUDiv(id, size);
  });
  return true;
}

}  // namespace heddle::cpu
