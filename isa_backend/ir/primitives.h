// The operations that the builtin library is written on and that each back end lowers, beside LLVM's own
// instructions and target-independent intrinsics. A primitive is a call to an undefined function.
#pragma once

#include <optional>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/IRBuilder.h"

namespace heddle::ir {

enum class Primitive {
  // ulong (uint dimension), where the dimension is a literal 0, 1 or 2.
  kGlobalId,           // __heddle_global_id; includes the offset.
  kLocalId,            // __heddle_local_id
  kGroupId,            // __heddle_group_id
  kGlobalOffset,       // __heddle_global_offset
  kGlobalSize,         // __heddle_global_size
  kLocalSize,          // __heddle_local_size
  kNumGroups,          // __heddle_num_groups
  kEnqueuedLocalSize,  // __heddle_enqueued_local_size; gone before a back end sees the kernel.

  // uint (void). Sub-groups are runs of consecutive linear local ids; only a group's last one can be partial.
  kWorkDim,          // __heddle_work_dim
  kMaxSubGroupSize,  // __heddle_max_sub_group_size; KernelAbi::sub_group_size, a constant once the kernel is known.
  kSubGroupLocalId,  // __heddle_sub_group_local_id
  kSubGroupId,       // __heddle_sub_group_id

  kShuffle,  // uint __heddle_shuffle(uint value, uint lane); any value if that lane is inactive or out of range.
  kBallot,   // uint __heddle_ballot(uint predicate); bit i is set if lane i is active and its predicate is not zero.

  // void (uint flags), with CLK_*_MEM_FENCE flags.
  kBarrier,          // __heddle_barrier
  kSubGroupBarrier,  // __heddle_sub_group_barrier

  kPrintfBuffer,  // global uchar* __heddle_printf_buffer(void)

  // The rest come from the compiler's own passes, not from the library.
  kArguments,  // The argument block.

  // The start of a memory object; calls with different literal operands give different objects.
  kGlobalBuffer,    // (argument index)
  kConstantBuffer,  // (argument index)
  kLocalBuffer,     // (argument index)
  kLocalMemory,     // (offset into the group's local memory)
  kPrivateMemory,   // (offset into the memory of the work-items that run in lock step)

  kLane,  // uint (void); the work-item's index among those that run in lock step.
};

// CLK_*_MEM_FENCE.
inline constexpr uint32_t kLocalFence = 1;
inline constexpr uint32_t kGlobalFence = 2;
inline constexpr uint32_t kImageFence = 4;

std::optional<Primitive> AsPrimitive(const llvm::Function& function);
// Which primitive `value` calls, if any.
std::optional<Primitive> CalledPrimitive(const llvm::Value& value);
// The dimension, argument index or offset of a call that takes one.
unsigned LiteralOperand(const llvm::Value& call);

llvm::CallInst* CallPrimitive(llvm::IRBuilderBase& builder, Primitive primitive,
                              llvm::ArrayRef<llvm::Value*> arguments = {});
llvm::CallInst* CallPrimitive(llvm::IRBuilderBase& builder, Primitive primitive, unsigned literal);

// Gives the module's primitives the attributes that tell the optimiser what it may do with them.
void DescribePrimitives(llvm::Module& module);

// Replaces each call to a primitive for which `lower` returns a value. The builder stands before the call.
void ReplacePrimitives(llvm::Function& function,
                       llvm::function_ref<llvm::Value*(llvm::IRBuilderBase&, Primitive, llvm::CallInst&)> lower);

}  // namespace heddle::ir
