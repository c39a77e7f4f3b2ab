#pragma once

#include "isa_backend/abi/kernel_code.h"
#include "isa_backend/ir/primitives.h"
#include "isa_backend/nvptx/layout.h"
#include "llvm/IR/Function.h"

namespace heddle::nvptx {

// Once its work-items are placed, a kernel has no global or sub-group ids. These tell it where it is:
inline constexpr ir::Primitive kUnitIndex = ir::Primitive::kGroupId;
// In a layout without `threads`, kLocalId stays instead.
inline constexpr ir::Primitive kThreadInUnit = ir::Primitive::kLane;
// Which of the thread's work-items is running, in dimensions 0 and 1. MergeItems removes them.
inline constexpr std::array kItemInThread = {ir::Primitive::kSubGroupLocalId, ir::Primitive::kSubGroupId};

// Expresses the kernel's ids by the above, and makes the work-items of a tile that lie outside the range do nothing.
void PlaceItems(llvm::Function& kernel, const Layout& layout, const KernelAbi& abi,
                const LaunchAssumptions& assumptions);

// The thread's number within its unit, an i32. Warps are runs of these.
llvm::Value* ThreadInUnit(llvm::IRBuilderBase& builder, const Layout& layout);

// Tells the optimiser that the call's result is below `limit`.
llvm::CallInst* Below(llvm::CallInst* call, uint64_t limit);

}  // namespace heddle::nvptx
